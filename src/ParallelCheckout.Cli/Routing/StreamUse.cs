using ParallelCheckout.Cli.Output;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Cli.Routing;

/// <summary>What a command has done to the standard streams, which counts if it then proves to be git's.</summary>
internal sealed class StreamUse(Terminal actual)
{
    /// <summary>The terminal to give to the command.</summary>
    public Terminal Terminal => actual with { OpenInput = RecordInput, Output = new Watcher(this, actual.Output) };

    public bool HasPrinted { get; private set; }

    /// <summary>All of standard input, once a command has read it.</summary>
    public byte[]? Input { get; private set; }

    /// <summary>Reads a list of the user's, and closes it.</summary>
    public static byte[] ReadList(Stream list, string name)
    {
        using var opened = list;
        return OwnFiles.TryRead(opened, OwnFiles.StateLimitBytes) ?? throw CheckoutException.Fatal(
            $"'{name}' is larger than the {OwnFiles.StateLimitBytes >> 20} MiB that pcheckout reads of a list. "
            + "Split it, or use git.");
    }

    private MemoryStream RecordInput() => new(Input = ReadList(actual.OpenInput(), "-"));

    private sealed class Watcher(StreamUse use, Stream output) : WriteOnlyStream
    {
        public override void Write(ReadOnlySpan<byte> buffer)
        {
            use.HasPrinted |= !buffer.IsEmpty;
            output.Write(buffer);
        }
    }
}
