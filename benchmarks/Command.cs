using System.ComponentModel;
using System.Diagnostics;

namespace ParallelCheckout.Benchmarks;

/// <summary>A program and its arguments. One that is missing or fails is an <see cref="IOException"/>.</summary>
internal sealed record Command(string Program, params string[] Arguments)
{
    /// <summary>On Windows: start in a console of its own, with no output captured.</summary>
    public bool OwnWindow { get; init; }

    /// <param name="feed">Writes standard input.</param>
    /// <param name="watch">Runs while the process does.</param>
    /// <param name="worstExitCode">The highest exit code that is no failure.</param>
    public string Text(string folder, Action<Stream>? feed = null, Action<Process>? watch = null, int worstExitCode = 0)
    {
        using var process = Start(folder);
        var output = OwnWindow ? Task.FromResult("") : process.StandardOutput.ReadToEndAsync();
        var error = OwnWindow ? Task.FromResult("") : process.StandardError.ReadToEndAsync();
        if (!OwnWindow)
        {
            using var input = new BufferedStream(process.StandardInput.BaseStream, 1 << 16);
            feed?.Invoke(input);
        }

        watch?.Invoke(process);
        process.WaitForExit();
        return (uint)process.ExitCode <= worstExitCode
            ? output.Result.TrimEnd('\r', '\n')
            : throw new IOException($"{Path.GetFileName(Program)} {string.Join(' ', Arguments)}: "
                + $"exit {process.ExitCode}: {error.Result.Trim()}");
    }

    private Process Start(string folder)
    {
        try
        {
            return Process.Start(new ProcessStartInfo(Program, Arguments)
            {
                WorkingDirectory = folder,
                UseShellExecute = OwnWindow,
                RedirectStandardInput = !OwnWindow,
                RedirectStandardOutput = !OwnWindow,
                RedirectStandardError = !OwnWindow,
            })!;
        }
        catch (Win32Exception failure)
        {
            throw new IOException($"Cannot start {Program} in '{folder}'. Is it installed?", failure);
        }
    }
}

internal static class Git
{
    public static string Text(string folder, params string[] arguments) => new Command("git", arguments).Text(folder);
}
