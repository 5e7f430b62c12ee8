using System.ComponentModel;
using System.Diagnostics;
using System.Text;
using ParallelCheckout.FileSystem;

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
        var draining = Background(() => Drain(errorStream, relay, error));
        Background(() => Feed(inputStream, Encoding.UTF8.GetBytes(input)));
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
            return Process.Start(start)!;
        }
        catch (Win32Exception e)
        {
            throw CheckoutException.Fatal($"cannot start '{start.FileName}': {e.Message}", e);
        }
    }

    /// <summary>On a thread of its own: the shared pool grows too slowly for work that blocks.</summary>
    public static Task Background(Action work) =>
        Task.Factory.StartNew(work, CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default);

    /// <summary>Writes a program's whole input, and closes it.</summary>
    public static void Feed(Stream stream, byte[] input)
    {
        try
        {
            using (stream)
            {
                stream.Write(input);
            }
        }
        catch (IOException)
        {
            // The program ended without reading it all; its exit code tells the rest.
        }
    }

    private static void Drain(Stream stream, Feedback? relay, MemoryStream kept)
    {
        byte[] buffer = new byte[4096];
        while (stream.Read(buffer) is > 0 and var count)
        {
            if (relay is null)
            {
                kept.Write(buffer, 0, count);
            }
            else
            {
                relay.Relay(buffer.AsSpan(0, count));
            }
        }
    }
}
