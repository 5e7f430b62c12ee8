using System.Runtime.InteropServices;
using System.Runtime.Versioning;

namespace ParallelCheckout.Cli.Output;

/// <summary>
/// Switches a Windows console to UTF-8 and escape sequences for the length of the run, and recognises mintty's pipes.
/// </summary>
[SupportedOSPlatform("windows")]
internal sealed partial class WindowsConsole : ConsoleHost
{
    private const int StdOutputHandle = -11, StdErrorHandle = -12;
    private const uint Utf8CodePage = 65001;
    private const uint EnableVirtualTerminalProcessing = 4;
    private const uint FileTypePipe = 3;
    private const int FileNameInfo = 2;
    private const int ErrorBrokenPipe = 109, ErrorNoData = 232, ErrorPipeNotConnected = 233;

    // Undone last first, since both streams are usually one console.
    private readonly Stack<Action> undo = new();

    public WindowsConsole()
    {
        nint output = GetStdHandle(StdOutputHandle), error = GetStdHandle(StdErrorHandle);
        Terminal = new(OpenInput, new Handle(output), new Handle(error))
        {
            OutputDisplay = Prepare(output),
            ErrorDisplay = Prepare(error)
        };
    }

    public override Terminal Terminal { get; }

    protected override void Restore()
    {
        foreach (var step in undo)
        {
            step();
        }
    }

    private static bool IsPty(nint handle)
    {
        // FILE_NAME_INFO: the name's length in bytes, then the name.
        Span<byte> info = stackalloc byte[1024];
        return GetFileType(handle) == FileTypePipe
            && GetFileInformationByHandleEx(handle, FileNameInfo, info, info.Length)
            && Terminal.IsPtyPipe(MemoryMarshal.Cast<byte, char>(info.Slice(sizeof(int), BitConverter.ToInt32(info))));
    }

    private Display Prepare(nint handle)
    {
        if (!GetConsoleMode(handle, out uint mode))
        {
            return IsPty(handle) ? TerminalDisplay : Display.Redirected;
        }

        uint codePage = GetConsoleOutputCP();
        undo.Push(() =>
        {
            SetConsoleOutputCP(codePage);
            SetConsoleMode(handle, mode);
        });
        SetConsoleOutputCP(Utf8CodePage);
        return SetConsoleMode(handle, mode | EnableVirtualTerminalProcessing) ? TerminalDisplay : Display.Plain;
    }

    [LibraryImport("kernel32.dll")]
    private static partial nint GetStdHandle(int which);

    [LibraryImport("kernel32.dll")]
    private static partial uint GetFileType(nint handle);

    [LibraryImport("kernel32.dll")]
    private static partial uint GetConsoleOutputCP();

    [LibraryImport("kernel32.dll")]
    [return: MarshalAs(UnmanagedType.Bool)]
    private static partial bool SetConsoleOutputCP(uint codePage);

    [LibraryImport("kernel32.dll")]
    [return: MarshalAs(UnmanagedType.Bool)]
    private static partial bool GetConsoleMode(nint handle, out uint mode);

    [LibraryImport("kernel32.dll")]
    [return: MarshalAs(UnmanagedType.Bool)]
    private static partial bool SetConsoleMode(nint handle, uint mode);

    [LibraryImport("kernel32.dll")]
    [return: MarshalAs(UnmanagedType.Bool)]
    private static partial bool GetFileInformationByHandleEx(nint handle, int infoClass, Span<byte> info, int size);

    [LibraryImport("kernel32.dll", SetLastError = true)]
    [return: MarshalAs(UnmanagedType.Bool)]
    private static partial bool WriteFile(
        nint handle, ReadOnlySpan<byte> buffer, int count, out int written, nint overlapped);

    private sealed class Handle(nint handle) : WriteOnlyStream
    {
        public override void Write(ReadOnlySpan<byte> buffer)
        {
            while (!buffer.IsEmpty)
            {
                if (!WriteFile(handle, buffer, buffer.Length, out int written, 0))
                {
                    throw Marshal.GetLastPInvokeError() is ErrorBrokenPipe or ErrorNoData or ErrorPipeNotConnected
                        ? new OutputClosedException()
                        : new IOException($"Cannot write the output: {Marshal.GetLastPInvokeErrorMessage()}");
                }

                buffer = buffer[written..];
            }
        }
    }
}
