using System.Text;
using ParallelCheckout.Cli;
using ParallelCheckout.Cli.Output;

namespace ParallelCheckout.Tests.Conversion;

/// <summary>A standard error that lets a test act at the moment when some text is shown.</summary>
internal sealed class WatchedOutput(string awaited, Action onSeen) : WriteOnlyStream
{
    public Session Attach(Session session) => session with { Terminal = new Terminal(() => Null, Null, this) };

    public override void Write(ReadOnlySpan<byte> buffer)
    {
        if (Encoding.UTF8.GetString(buffer).Contains(awaited, StringComparison.Ordinal))
        {
            onSeen();
        }
    }
}
