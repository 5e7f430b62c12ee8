using System.ComponentModel;
using System.Diagnostics;
using System.Runtime.Versioning;
using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.FileSystem.Windows;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Processes;

/// <param name="Error">Empty when it was relayed.</param>
internal sealed record ProcessResult(int ExitCode, string Output, string Error)
{
    public string[] Lines => Output.Split('\n', StringSplitOptions.RemoveEmptyEntries);

    /// <summary>Reports a failure as "cannot <paramref name="task"/>", with the program's own reason.</summary>
    public ProcessResult OrThrow(string task) => ExitCode == 0
        ? this
        : throw CheckoutException.Fatal(
            $"cannot {task}: {(Error.Length > 0 ? Error.TrimEnd() : $"git ended with exit code {ExitCode}.")}");
}

/// <summary>Runs a program to its end, serving all three of its streams so that none can stall it.</summary>
internal static class ChildProcess
{
    /// <summary>
    /// A program can leave a daemon behind that holds its error stream open, as ssh and some hooks do.
    /// </summary>
    private static readonly TimeSpan ErrorGrace = TimeSpan.FromSeconds(2);

    /// <param name="relay">Gets the error stream as it comes.</param>
    public static ProcessResult Run(
        ProcessStartInfo start, string input = "", Feedback? relay = null, CancellationToken cancellation = default)
    {
        start.RedirectStandardInput = start.RedirectStandardOutput = start.RedirectStandardError = true;
        start.StandardOutputEncoding ??= Encoding.UTF8;
        using var process = Start(start);
        using var stopper = new ProcessStopper(process, cancellation);
        using var error = new MemoryStream();
        var errorStream = process.StandardError.BaseStream;
        var inputStream = process.StandardInput.BaseStream;
        var draining = Background.Run(() => Pump(errorStream, relay is null ? error.Write : relay.Relay));
        Background.Run(() => Feed(inputStream, Encoding.UTF8.GetBytes(input)));
        string output = process.StandardOutput.ReadToEnd();
        process.WaitForExit();
        draining.Wait(ErrorGrace, CancellationToken.None);
        cancellation.ThrowIfCancellationRequested();
        return new ProcessResult(process.ExitCode, output, Encoding.UTF8.GetString(error.ToArray()));
    }

    public static Process Start(ProcessStartInfo start)
    {
        try
        {
            Host.PrepareForChild();
            return OperatingSystem.IsWindows() ? StartOnWindows(start) : Process.Start(start)!;
        }
        catch (Win32Exception e)
        {
            throw CheckoutException.Fatal($"cannot start '{start.FileName}': {e.Message}", e);
        }
    }

    /// <summary>Passes on each piece of a stream as it comes.</summary>
    public static void Pump(Stream source, Action<ReadOnlySpan<byte>> take)
    {
        for (byte[] buffer = new byte[4096]; source.Read(buffer) is > 0 and var count;)
        {
            take(buffer.AsSpan(0, count));
        }
    }

    /// <summary>Writes a program's whole input, and closes it.</summary>
    public static void Feed(Stream stream, byte[] input) => Feed(stream, new MemoryStream(input));

    /// <summary>
    /// Where there is no console to share, Windows would give the program a window, and streams that lead there. .NET
    /// passes our own streams on only if one of the three is redirected, so input then goes through this process.
    /// </summary>
    [SupportedOSPlatform("windows")]
    private static Process StartOnWindows(ProcessStartInfo start)
    {
        GitForWindowsLayout.SkipLauncher(start);
        start.CreateNoWindow = !WindowsHost.HasConsole;
        bool relaysInput = start.CreateNoWindow
            && !(start.RedirectStandardInput || start.RedirectStandardOutput || start.RedirectStandardError);
        start.RedirectStandardInput |= relaysInput;
        var process = Process.Start(start)!;
        if (relaysInput && process.StandardInput.BaseStream is var input)
        {
            Background.Run(() => Feed(input, Console.OpenStandardInput()));
        }

        return process;
    }

    private static void Feed(Stream stream, Stream input)
    {
        try
        {
            using (stream)
            {
                // The other side may wait for an answer before it says more.
                for (byte[] buffer = new byte[16384]; input.Read(buffer) is > 0 and var count; stream.Flush())
                {
                    stream.Write(buffer, 0, count);
                }
            }
        }
        catch (Exception closed) when (closed is IOException or ObjectDisposedException)
        {
            // The program ended without reading it all; its exit code tells the rest.
        }
    }
}
