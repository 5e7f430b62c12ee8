using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using System.Text;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Cli.Routing;

/// <summary>What .NET does not offer of a Unix process: its arguments as bytes, exec and signals.</summary>
[UnsupportedOSPlatform("windows")]
internal static unsafe partial class UnixProcess
{
    private const int SIGINT = 2, SIGTERM = 15;

    /// <summary>The program's name as it was given, which for a link is the link's, and then the arguments.</summary>
    public static byte[][] Arguments()
    {
        List<byte[]> words = [];
        if (OperatingSystem.IsMacOS())
        {
            for (byte** word = *_NSGetArgv(); *word is not null; word++)
            {
                words.Add(MemoryMarshal.CreateReadOnlySpanFromNullTerminated(*word).ToArray());
            }

            return [.. words];
        }

        ReadOnlySpan<byte> rest = File.ReadAllBytes("/proc/self/cmdline");
        while (rest.IndexOf((byte)0) is >= 0 and var end)
        {
            words.Add(rest[..end].ToArray());
            rest = rest[(end + 1)..];
        }

        return [.. words];
    }

    /// <summary>Replaces this process, with the environment that it was started in. Returns only a failure.</summary>
    public static CheckoutException Exec(string program, byte[][] arguments)
    {
        RemoveRuntimeFiles();
        byte** words = (byte**)NativeMemory.AllocZeroed((nuint)arguments.Length + 2, (nuint)sizeof(byte*));
        words[0] = CString(Encoding.UTF8.GetBytes(program));
        for (int i = 0; i < arguments.Length; i++)
        {
            words[i + 1] = CString(arguments[i]);
        }

        _ = execv(words[0], words);
        return CheckoutException.Fatal($"cannot start '{program}': {Marshal.GetLastPInvokeErrorMessage()}");
    }

    public static void Signal(int processId, PosixSignal signal) =>
        _ = kill(processId, signal == PosixSignal.SIGINT ? SIGINT : SIGTERM);

    /// <summary>
    /// Where there is a JIT, the runtime keeps three files for debuggers until an exit that never comes.
    /// </summary>
    private static void RemoveRuntimeFiles()
    {
        if (Shim.IsNativeBuild)
        {
            return;
        }

        string folder = Path.GetTempPath();
        int id = Environment.ProcessId;
        foreach (string file in Directory.Exists(folder) ? Directory.GetFiles(folder, $"*-{id}-*") : [])
        {
            string name = Path.GetFileName(file);
            if (name.StartsWith($"clr-debug-pipe-{id}-", StringComparison.Ordinal)
                || name.StartsWith($"dotnet-diagnostic-{id}-", StringComparison.Ordinal))
            {
                _ = unlink(file);
            }
        }
    }

    private static byte* CString(ReadOnlySpan<byte> text)
    {
        byte* copy = (byte*)NativeMemory.AllocZeroed((nuint)text.Length + 1);
        text.CopyTo(new Span<byte>(copy, text.Length));
        return copy;
    }

    [LibraryImport("libc", SetLastError = true)]
    private static partial int execv(byte* program, byte** arguments);

    [LibraryImport("libc")]
    private static partial int kill(int processId, int signal);

    [LibraryImport("libc", StringMarshalling = StringMarshalling.Utf8)]
    private static partial int unlink(string path);

    [LibraryImport("libSystem.dylib")]
    private static partial byte*** _NSGetArgv();
}
