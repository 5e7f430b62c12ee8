namespace ParallelCheckout;

/// <summary>Reads the C-style quotes in which git's files hold unusual paths.</summary>
internal static class CQuoting
{
    /// <summary>The bytes that the quoted string at the start of the text stands for; null if none is there or it is malformed.</summary>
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
                case [_, >= (byte)'0' and <= (byte)'3' and var high, >= (byte)'0' and <= (byte)'7' and var middle, >= (byte)'0' and <= (byte)'7' and var low, ..]:
                    bytes.Add((byte)(((high & 7) << 6) | ((middle & 7) << 3) | (low & 7)));
                    i += 3;
                    break;
                case [_, var letter, ..] when "abfnrtv\\\""u8.IndexOf(letter) is >= 0 and int escape:
                    bytes.Add("\a\b\f\n\r\t\v\\\""u8[escape]);
                    i++;
                    break;
                default:
                    return null;
            }
        }

        return null;
    }
}
