using System.Buffers;

namespace ParallelCheckout.Cli.Output;

/// <summary>
/// Keeps output back until it is released or grows large, so that a command that fails has printed none.
/// </summary>
internal sealed class HeldOutput(Stream output) : WriteOnlyStream
{
    private const int MostBytes = 16 << 20;

    private readonly ArrayBufferWriter<byte> held = new();

    public override void Write(ReadOnlySpan<byte> buffer)
    {
        held.Write(buffer);
        if (held.WrittenCount > MostBytes)
        {
            Release();
        }
    }

    public void Release()
    {
        output.Write(held.WrittenSpan);
        held.ResetWrittenCount();
    }
}
