namespace ParallelCheckout.Search;

/// <summary>Where a line lies in a text, without its line feed, and its number in the file.</summary>
internal readonly record struct Line(int Start, int End, long Number)
{
    public const byte Feed = (byte)'\n';

    public static Line At(ReadOnlySpan<byte> text, int start, long number) =>
        new(start, text[start..].IndexOf(Feed) is >= 0 and int length ? start + length : text.Length, number);

    public ReadOnlySpan<byte> In(ReadOnlySpan<byte> text) => text[Start..End];

    public bool IsBlank(ReadOnlySpan<byte> text) => !In(text).ContainsAnyExcept(" \t\r"u8);

    public Line Previous(ReadOnlySpan<byte> text) =>
        new(text[..(Start - 1)].LastIndexOf(Feed) + 1, Start - 1, Number - 1);

    /// <summary>Past the last line this is an empty one at the end of the text.</summary>
    public Line Next(ReadOnlySpan<byte> text) => At(text, Math.Min(End + 1, text.Length), Number + 1);
}
