using System.Buffers;

namespace ParallelCheckout.Search.Printing;

/// <summary>
/// Some of one file's output. The file's name is left out, so the same part serves every path that has this content.
/// </summary>
internal sealed class OutputPart
{
    private const int Overhead = 200;

    public ArrayBufferWriter<byte> Text { get; } = new();

    /// <summary>Where in the text the name goes, in ascending order.</summary>
    public List<int> NameAt { get; } = [];

    /// <summary>How many separators come first, if an earlier file has shown a line.</summary>
    public int FileSeparators { get; set; }

    public bool ShowsLine { get; set; }

    public int MemoryBytes => Overhead + Text.Capacity + (NameAt.Capacity * sizeof(int));
}

internal interface IOutputSink
{
    /// <summary>Takes the part over. False asks for no more of this file.</summary>
    bool Accept(OutputPart part);
}
