using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Commands.History;

/// <summary>
/// <c>git commit</c>, for a commit that a person has had a hand in. It brings the editor, the hooks and rerere, and
/// takes the index as it is, so skipped names stay.
/// </summary>
internal sealed record GitCommit(string[] Arguments)
{
    /// <summary>What the reflog calls it, if not "commit".</summary>
    public string? Action { get; init; }

    public Author? Author { get; init; }

    /// <summary>The message is taken as if an editor had left it alone.</summary>
    public bool SkipsEditor { get; init; }

    /// <summary>Checks out what is pending, commits it and returns git's exit code.</summary>
    public int Run(PendingCheckout pending, HistoryOptions options)
    {
        if (pending.IsDryRun)
        {
            throw CheckoutException.Fatal(
                "A dry run cannot make the commit that comes next. Run this without --dry-run.");
        }

        var git = pending.Workspace.Repository.Git(
            ["commit", .. options.Quiet ? ["--quiet"] : Array.Empty<string>(), .. Arguments]);
        (string Name, string? Value)[] variables =
            [("GIT_REFLOG_ACTION", Action), ("GIT_EDITOR", SkipsEditor ? ":" : null), .. Author?.Variables ?? []];
        foreach (var (name, value) in variables.Where(variable => variable.Value is not null))
        {
            git.Environment[name] = value;
        }

        pending.Flush();
        int exitCode = CommitReview.RunForUser(git, options, pending.Workspace.Invocation.Feedback);
        if (exitCode == 0)
        {
            pending.Reload();
        }

        return exitCode;
    }
}
