using System.Text;
using System.Text.Unicode;

namespace ParallelCheckout.Naming;

/// <summary>The names that Windows, or git on Windows, cannot use.</summary>
internal static class WindowsNames
{
    /// <summary>In UTF-16 units.</summary>
    public const int MaxNameLength = 255;

    /// <summary>What is wrong with the path. A fault that cannot be forced hides one that can.</summary>
    public static NameFault Fault(GitPath path)
    {
        var text = path.Span;
        if (!Utf8.IsValid(text))
        {
            return NameFault.NotUnicode;
        }

        var fault = NameFault.None;
        for (int start = 0, end = 0; start < text.Length; start = ++end)
        {
            for (; end < text.Length && text[end] != GitPath.Separator; end++)
            {
                if ((char)text[end] is < ' ' or '<' or '>' or ':' or '"' or '\\' or '|' or '?' or '*')
                {
                    return NameFault.ForbiddenCharacter;
                }
            }

            var name = text[start..end];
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
    /// A name for a copy of the file, which no batch file takes for a command. It ends as the real one does, by which
    /// programs know the kind.
    /// </summary>
    public static string ForCopy(GitPath path)
    {
        const int MostLetters = 50;
        string name = string.Concat(Encoding.UTF8.GetString(path.Name).TakeLast(MostLetters)
            .Select(letter => char.IsLetterOrDigit(letter) || letter is '.' or '-' ? letter : '_'));
        name = name.EndsWith('.') ? name + "_" : name;
        return Fault(GitPath.From(name)) == NameFault.None ? name : "_" + name;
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
        while (suffix >= 0 && suffix < after.Length && after[suffix] == ' ')
        {
            suffix++;
        }

        return suffix >= 0 && after[suffix..] is [] or [(byte)'.', ..];
    }

    private static bool StartsWithWord(ReadOnlySpan<byte> text, ReadOnlySpan<byte> word) =>
        text.Length >= word.Length && Ascii.EqualsIgnoreCase(text[..word.Length], word);

    private static int DigitLength(ReadOnlySpan<byte> text, char lowest) =>
        !text.IsEmpty && text[0] >= lowest && text[0] <= '9' ? 1
        : text.StartsWith("¹"u8) || text.StartsWith("²"u8) || text.StartsWith("³"u8) ? 2
        : -1;
}
