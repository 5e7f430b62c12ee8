using ParallelCheckout.Cli.Output;

namespace ParallelCheckout.Cli.Routing;

/// <summary>What a command has done to the standard streams, which counts if it then proves to be git's.</summary>
internal sealed class StreamUse(Terminal actual)
{
    /// <summary>The terminal to give to the command.</summary>
    public Terminal Terminal => actual with { OpenInput = RecordInput, Output = new Watcher(this, actual.Output) };

    public bool HasPrinted { get; private set; }

    /// <summary>All of standard input, once a command has read it.</summary>
    public byte[]? Input { get; private set; }

    private MemoryStream RecordInput()
    {
        using var input = actual.OpenInput();
        using var copy = new MemoryStream();
        input.CopyTo(copy);
        Input = copy.ToArray();
        return new MemoryStream(Input);
    }

    private sealed class Watcher(StreamUse use, Stream output) : WriteOnlyStream
    {
        public override void Write(ReadOnlySpan<byte> buffer)
        {
            use.HasPrinted |= !buffer.IsEmpty;
            output.Write(buffer);
        }
    }
}
