using System.Buffers;
using System.Text;
using System.Text.Unicode;

namespace ParallelCheckout.Naming;

/// <summary>The names that Windows, or git on Windows, cannot use.</summary>
internal static class WindowsNames
{
    /// <summary>In UTF-16 units.</summary>
    public const int MaxNameLength = 255;

    private static readonly SearchValues<byte> Forbidden = SearchValues.Create("<>:\"\\|?*"u8);

    /// <summary>The gravest fault of any name in the path.</summary>
    public static NameFault Fault(GitPath path)
    {
        var rest = path.Span;
        if (!Utf8.IsValid(rest))
        {
            return NameFault.NotUnicode;
        }

        if (rest.ContainsAny(Forbidden) || rest.ContainsAnyInRange((byte)0, (byte)31))
        {
            return NameFault.ForbiddenCharacter;
        }

        var fault = NameFault.None;
        while (!rest.IsEmpty)
        {
            int end = rest.IndexOf(GitPath.Separator);
            var name = end < 0 ? rest : rest[..end];
            rest = end < 0 ? default : rest[(end + 1)..];
            if (name.Length > MaxNameLength && Encoding.UTF8.GetCharCount(name) > MaxNameLength)
            {
                return NameFault.NameTooLong;
            }

            if (IsDevice(name))
            {
                fault = NameFault.ReservedName;
            }
            else if (fault == NameFault.None && name is [.., (byte)'.' or (byte)' '])
            {
                fault = NameFault.FinalDotOrSpace;
            }
        }

        return fault;
    }

    /// <summary>
    /// An extension does not help: Windows 11 allows "con.txt", but earlier versions and git do not.
    /// Git also refuses LPT0, and Windows counts the superscripts 1 to 3 as digits.
    /// </summary>
    private static bool IsDevice(ReadOnlySpan<byte> name)
    {
        if (name.Length < 3)
        {
            return false;
        }

        const int Lower = 0x20;
        var after = name[3..];
        int suffix = ((char)(name[0] | Lower), (char)(name[1] | Lower), (char)(name[2] | Lower)) switch
        {
            ('a', 'u', 'x') or ('n', 'u', 'l') or ('p', 'r', 'n') => 0,
            ('c', 'o', 'n') => StartsWithWord(after, "in$"u8) ? 3 : StartsWithWord(after, "out$"u8) ? 4 : 0,
            ('c', 'o', 'm') => DigitLength(after, lowest: '1'),
            ('l', 'p', 't') => DigitLength(after, lowest: '0'),
            _ => -1,
        };
        return suffix >= 0 && after[suffix..].TrimStart((byte)' ') is [] or [(byte)'.', ..];
    }

    private static bool StartsWithWord(ReadOnlySpan<byte> text, ReadOnlySpan<byte> word) =>
        text.Length >= word.Length && Ascii.EqualsIgnoreCase(text[..word.Length], word);

    private static int DigitLength(ReadOnlySpan<byte> text, char lowest) =>
        !text.IsEmpty && text[0] >= lowest && text[0] <= '9' ? 1
        : text.StartsWith("¹"u8) || text.StartsWith("²"u8) || text.StartsWith("³"u8) ? 2
        : -1;
}
