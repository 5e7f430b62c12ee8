using System.Buffers;
using System.Text;
using ParallelCheckout.Search.Syntax;

namespace ParallelCheckout.Search.Matching;

/// <summary>
/// The current line as the UTF-16 that .NET's engine reads, made once for all patterns. One a worker.
/// </summary>
internal sealed class DecodedLine(TextUnit unit)
{
    private char[] chars = [];
    private int[] byteOffsets = [];
    private int length = -1;

    public Repertoire Repertoire { get; private set; }

    public Span<char> Chars => chars.AsSpan(0, length);

    public void Forget() => length = -1;

    /// <summary>Decodes the line, unless that was done since <see cref="Forget"/>.</summary>
    public void Load(ReadOnlySpan<byte> line)
    {
        if (length >= 0)
        {
            return;
        }

        if (chars.Length < line.Length)
        {
            chars = new char[Math.Max(line.Length, Math.Min(2L * line.Length, 1 << 20))];
        }

        Repertoire = Ascii.ToUtf16(line, chars, out length) == OperationStatus.Done
            ? Repertoire.Ascii
            : Repertoire.Unicode;
        if (Repertoire == Repertoire.Unicode)
        {
            Decode(line);
        }
    }

    public int ByteOffset(int index) => Repertoire == Repertoire.Ascii ? index : byteOffsets[index];

    /// <summary>The first character that starts at or after this byte.</summary>
    public int CharIndex(int byteOffset) =>
        Repertoire == Repertoire.Ascii ? byteOffset : Array.BinarySearch(byteOffsets, 0, length + 1, byteOffset) switch
        {
            < 0 and int missing => ~missing,
            int found =>
                found < length
                && char.IsLowSurrogate(chars[found])
                && found > 0
                && char.IsHighSurrogate(chars[found - 1])
                    ? found + 1
                    : found,
        };

    private void Decode(ReadOnlySpan<byte> line)
    {
        if (byteOffsets.Length <= line.Length)
        {
            byteOffsets = new int[chars.Length + 1];
        }

        length = 0;
        for (int at = 0, used; at < line.Length; at += used)
        {
            byteOffsets[length] = at;
            if (line[at] < 0x80 || unit == TextUnit.Byte)
            {
                (chars[length++], used) = ((char)line[at], 1);
            }
            else if (Rune.DecodeFromUtf8(line[at..], out var rune, out used) == OperationStatus.Done)
            {
                byteOffsets[length + 1] = at + 1;
                length += rune.EncodeToUtf16(chars.AsSpan(length));
            }
            else
            {
                (chars[length++], used) = (char.IsLetter((char)line[at]) ? CharSet.StrayLetter : CharSet.StrayByte, 1);
            }
        }

        byteOffsets[length] = line.Length;
    }
}
