using System.Text;

namespace ParallelCheckout;

/// <summary>The C-style quotes in which git's files hold unusual paths.</summary>
internal static class CQuoting
{
    private static ReadOnlySpan<byte> Letters => "abfnrtv\\\""u8;

    private static ReadOnlySpan<byte> Meanings => "\a\b\f\n\r\t\v\\\""u8;

    /// <summary>The path as git prints it: in quotes if any byte needs an escape.</summary>
    /// <param name="path">The path's bytes.</param>
    /// <param name="highestPlain">
    /// 0xFF leaves bytes beyond ASCII as they are, as <c>core.quotePath=false</c> does.
    /// </param>
    public static byte[] Quote(ReadOnlySpan<byte> path, byte highestPlain = 0x7E)
    {
        var bytes = new List<byte>(path.Length);
        foreach (byte b in path)
        {
            if (Meanings.IndexOf(b) is >= 0 and int escape)
            {
                bytes.AddRange((byte)'\\', Letters[escape]);
            }
            else if (b is < (byte)' ' or 0x7F || b > highestPlain)
            {
                bytes.AddRange((byte)'\\', (byte)('0' + (b >> 6)), (byte)('0' + ((b >> 3) & 7)), (byte)('0' + (b & 7)));
            }
            else
            {
                bytes.Add(b);
            }
        }

        return bytes.Count == path.Length ? [.. bytes] : [(byte)'"', .. bytes, (byte)'"'];
    }

    /// <summary>A path from a list that a user gave, where quotes are optional.</summary>
    public static string UnquoteLine(string line) => !line.StartsWith('"') ? line
        : Encoding.UTF8.GetString(Unquote(Encoding.UTF8.GetBytes(line), out _)
            ?? throw CheckoutException.Fatal($"The path {GitPath.From(line)} is badly quoted."));

    /// <summary>
    /// The bytes that the quoted string at the start of the text stands for; null if none is there or it is malformed.
    /// </summary>
    /// <param name="text">The text, which may go on after the closing quote.</param>
    /// <param name="used">The length of the string with its quotes, or 0.</param>
    public static byte[]? Unquote(ReadOnlySpan<byte> text, out int used)
    {
        used = 0;
        if (!text.StartsWith((byte)'"'))
        {
            return null;
        }

        var bytes = new List<byte>();
        for (int i = 1; i < text.Length; i++)
        {
            switch (text[i..])
            {
                case [(byte)'"', ..]:
                    used = i + 1;
                    return [.. bytes];
                case [not (byte)'\\' and var plain, ..]:
                    bytes.Add(plain);
                    break;
                case [_, >= (byte)'0' and <= (byte)'3' and var high, >= (byte)'0'
                    and <= (byte)'7'
                    and var middle, >= (byte)'0' and <= (byte)'7' and var low, ..]:
                    bytes.Add((byte)(((high & 7) << 6) | ((middle & 7) << 3) | (low & 7)));
                    i += 3;
                    break;
                case [_, var letter, ..] when Letters.IndexOf(letter) is >= 0 and int escape:
                    bytes.Add(Meanings[escape]);
                    i++;
                    break;
                default:
                    return null;
            }
        }

        return null;
    }
}
