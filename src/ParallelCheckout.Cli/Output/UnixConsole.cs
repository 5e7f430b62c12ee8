using System.Runtime.InteropServices;
using System.Runtime.Versioning;

namespace ParallelCheckout.Cli.Output;

[UnsupportedOSPlatform("windows")]
internal sealed partial class UnixConsole : ConsoleHost
{
    private const int StandardOutput = 1, StandardError = 2;
    private const int EINTR = 4, EPIPE = 32;

    public override Terminal Terminal { get; } = new(
        OpenInput, new Descriptor(StandardOutput), new Descriptor(StandardError))
    {
        OutputDisplay = DisplayOf(StandardOutput),
        ErrorDisplay = DisplayOf(StandardError),
    };

    private static int EAGAIN => OperatingSystem.IsLinux() ? 11 : 35;

    private static Display DisplayOf(int descriptor) => isatty(descriptor) == 1 ? TerminalDisplay : Display.Redirected;

    [LibraryImport("libc")]
    private static partial int isatty(int descriptor);

    [LibraryImport("libc", SetLastError = true)]
    private static partial nint write(int descriptor, ReadOnlySpan<byte> buffer, nint count);

    // Not a FileStream, which keeps an offset of its own and so overwrites the other stream after ">log 2>&1".
    private sealed class Descriptor(int descriptor) : WriteOnlyStream
    {
        public override void Write(ReadOnlySpan<byte> buffer)
        {
            while (!buffer.IsEmpty)
            {
                nint written = write(descriptor, buffer, buffer.Length);
                int error = Marshal.GetLastPInvokeError();
                if (written >= 0)
                {
                    buffer = buffer[(int)written..];
                }
                else if (error == EINTR || error == EAGAIN)
                {
                    // The parent may have left the pipe non-blocking, as Node.js does.
                    Thread.Sleep(1);
                }
                else
                {
                    throw error == EPIPE
                        ? new OutputClosedException()
                        : new IOException($"Cannot write the output: {Marshal.GetPInvokeErrorMessage(error)}");
                }
            }
        }
    }
}
