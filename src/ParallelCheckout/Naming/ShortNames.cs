using System.Buffers;
using System.Text;

namespace ParallelCheckout.Naming;

/// <summary>
/// Names that look like the 8.3 aliases which Windows makes up for long names, such as <c>LONGRE~1.TXT</c>.
/// </summary>
internal static class ShortNames
{
    private const int StemLength = 8;
    private const int ExtensionLength = 3;
    private const byte Tilde = (byte)'~';
    private const byte Dot = (byte)'.';

    private static readonly SearchValues<byte> OnlyInLongNames = SearchValues.Create(" +,;=[]"u8);

    /// <summary>Anything may follow the tilde: NTFS counts there, but Samba and Wine put a hash.</summary>
    public static bool IsLookAlike(ReadOnlySpan<byte> name)
    {
        int tilde = name.IndexOf(Tilde);
        if (tilde < 0)
        {
            return false;
        }

        int dot = name.IndexOf(Dot);
        return tilde + 1 < (dot < 0 ? name.Length : dot) && Fits(name);
    }

    public static bool HasLookAlike(GitPath path) =>
        path.Span.Contains(Tilde) && path.Folders().Prepend(path).Any(part => IsLookAlike(part.Name));

    /// <summary>
    /// What all numbered aliases of a name share, "LONGRE.TXT" for <c>longreport.txt</c> and for <c>LONGRE~1.TXT</c>
    /// alike. Null for a name that neither gets such an alias nor looks like one. The hashed aliases that follow the
    /// fourth cannot be foreseen.
    /// </summary>
    public static string? Family(ReadOnlySpan<byte> name)
    {
        const int KeptOfStem = StemLength - 2;
        string text = Encoding.UTF8.GetString(name).ToUpperInvariant().TrimStart('.');
        int dot = text.LastIndexOf('.');
        string stem = dot < 0 ? text : text[..dot];
        if (Fits(name))
        {
            if (stem is not [.., '~', >= '1' and <= '9'])
            {
                return null;
            }

            stem = stem[..^2];
        }

        return $"{Squeeze(stem, KeptOfStem)}.{Squeeze(dot < 0 ? "" : text[dot..], ExtensionLength)}";
    }

    private static bool Fits(ReadOnlySpan<byte> name)
    {
        int dot = name.IndexOf(Dot);
        var stem = dot < 0 ? name : name[..dot];
        var extension = dot < 0 ? default : name[(dot + 1)..];
        return !stem.IsEmpty
            && Encoding.UTF8.GetCharCount(stem) <= StemLength
            && Encoding.UTF8.GetCharCount(extension) <= ExtensionLength
            && !extension.Contains(Dot)
            && !name.ContainsAny(OnlyInLongNames);
    }

    private static string Squeeze(string part, int length) => string.Concat(
        part.Where(letter => letter is not (' ' or '.'))
            .Take(length)
            .Select(letter => "+,;=[]".Contains(letter) ? '_' : letter));
}
