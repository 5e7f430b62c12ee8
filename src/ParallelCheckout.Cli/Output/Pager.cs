using System.Diagnostics;
using ParallelCheckout.Cli.Routing;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Cli.Output;

/// <summary>
/// Standard output by way of git's pager. That starts with the first output, so that until then the command can still
/// go to git. Disposing waits for the reader to leave it.
/// </summary>
internal sealed class Pager(string command, IRepository repository, OwnProcess process) : WriteOnlyStream
{
    private const string InUseVariable = "GIT_PAGER_IN_USE";

    private Process? pager;

    /// <summary>Whether a git further out sends our output to its pager.</summary>
    public static bool IsInherited => GitConfig.IsVariableOn(InUseVariable);

    /// <summary>The pager for a command that is paged by default; null if its output is to go out directly.</summary>
    public static Pager? For(string name, IRepository repository, Session session)
    {
        if (session.Process is null || session.Terminal.OutputDisplay == Display.Redirected)
        {
            return null;
        }

        return Choose(name, repository.Config, session.Paginates) is { } command and not ("" or "cat")
            ? new Pager(command, repository, session.Process)
            : null;
    }

    public override void Write(ReadOnlySpan<byte> buffer)
    {
        if (buffer.IsEmpty)
        {
            return;
        }

        pager ??= Start();
        try
        {
            pager.StandardInput.BaseStream.Write(buffer);
        }
        catch (IOException)
        {
            throw new OutputClosedException();
        }
    }

    protected override void Dispose(bool disposing)
    {
        if (pager is not null)
        {
            pager.StandardInput.BaseStream.Dispose();
            process.WaitFor(pager);
            pager.Dispose();
            pager = null;
        }

        base.Dispose(disposing);
    }

    private static string? Choose(string name, GitConfig config, bool? paginates)
    {
        // pager.NAME is a switch or a command, and a flag overrules it.
        string? own = paginates is null ? config.Get($"pager.{name}") : null;
        bool? isOn = own is null ? paginates : GitConfig.ParseBool(own);
        if (isOn == false)
        {
            return null;
        }

        return Environment.GetEnvironmentVariable("GIT_PAGER")
            ?? (isOn is null ? own : null)
            ?? config.Get("core.pager")
            ?? Environment.GetEnvironmentVariable("PAGER")
            ?? (HasLess() ? "less" : null);
    }

    // Git for Windows brings its own, where only its sh looks.
    private static bool HasLess() =>
        (OperatingSystem.IsWindows() ? GitFolders.Installation() : Programs.Find("less")) is not null;

    private Process Start()
    {
        var start = repository.Shell(command);
        start.RedirectStandardInput = true;
        start.Environment.Remove(InUseVariable);

        // As with git: colours are shown, and output that fits the screen is just printed.
        start.Environment.TryAdd("LESS", "FRX");
        start.Environment.TryAdd("LV", "-c");
        return ChildProcess.Start(start);
    }
}
