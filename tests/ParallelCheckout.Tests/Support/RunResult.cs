using System.Diagnostics;
using System.Text;

namespace ParallelCheckout.Tests.Support;

/// <summary>What a finished command returned and printed.</summary>
internal sealed record RunResult(string CommandLine, int ExitCode, byte[] OutputBytes, string Error)
{
    public string Output => Encoding.UTF8.GetString(OutputBytes);

    /// <summary>Starts a program with its three streams redirected. A null value removes a variable.</summary>
    public static Process Start(
        string program,
        string folder,
        IEnumerable<string> arguments,
        IReadOnlyDictionary<string, string?>? environment = null)
    {
        var start = new ProcessStartInfo(program, arguments)
        {
            WorkingDirectory = folder,
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
            StandardErrorEncoding = Encoding.UTF8,
        };
        foreach (var (name, value) in environment ?? new Dictionary<string, string?>())
        {
            start.Environment[name] = value;
        }

        return Process.Start(start)!;
    }

    public static RunResult Of(
        string program,
        string folder,
        IEnumerable<string> arguments,
        byte[]? input = null,
        IReadOnlyDictionary<string, string?>? environment = null)
    {
        using var process = Start(program, folder, arguments, environment);
        return Of(process, input);
    }

    /// <summary>Feeds a started program its input and waits for its end.</summary>
    public static RunResult Of(Process process, byte[]? input = null)
    {
        // Threads of their own: tests block the shared pool, which then grows only slowly.
        var error = Task.Factory.StartNew(process.StandardError.ReadToEnd, TaskCreationOptions.LongRunning);
        var feeding = input is null ? Task.CompletedTask : Task.Factory.StartNew(Feed, TaskCreationOptions.LongRunning);
        if (input is null)
        {
            Feed();
        }

        using var output = new MemoryStream();
        process.StandardOutput.BaseStream.CopyTo(output);
        process.WaitForExit();
        Task.WaitAny(feeding);
        return new(
            $"{process.StartInfo.FileName} {string.Join(' ', process.StartInfo.ArgumentList)}",
            process.ExitCode,
            output.ToArray(),
            error.Result);

        void Feed()
        {
            using var stream = process.StandardInput.BaseStream;
            stream.Write(input);
        }
    }

    public RunResult AssertSuccess() => AssertExit(0);

    /// <summary>Checks the exit code, and that standard error holds each of <paramref name="mentions"/>.</summary>
    public RunResult AssertExit(int code, params string[] mentions)
    {
        Assert.True(ExitCode == code, $"Expected exit {code}.\n{this}");
        foreach (string text in mentions)
        {
            Assert.True(Error.Contains(text, StringComparison.Ordinal), $"Expected a mention of '{text}'.\n{this}");
        }

        return this;
    }

    public override string ToString() => $"{CommandLine}: exit {ExitCode}\n{Output}{Error}";
}
