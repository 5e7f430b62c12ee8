using System.Diagnostics;
using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Commands.History;

/// <summary>
/// <c>git commit</c>, for a commit that a person or a hook has a hand in. It brings the editor, the hooks and rerere,
/// and takes the index as it is, so skipped names stay.
/// </summary>
internal sealed record GitCommit(string[] Arguments, bool IsQuiet)
{
    /// <summary>What the reflog calls it, if not "commit".</summary>
    public string? Action { get; init; }

    public Author? Author { get; init; }

    /// <summary>The message is taken as if an editor had left it alone.</summary>
    public bool SkipsEditor { get; init; }

    /// <summary>One that is part of a sequence, and signed if its commits are.</summary>
    public static GitCommit For(
        IRepository repository, HistoryOptions options, string action, params string[] arguments) =>
        new([Commits.SigningOption(options.SigningKey(repository.Config)), .. arguments], options.Quiet)
        {
            Action = action,
        };

    public ProcessStartInfo Program(IRepository repository)
    {
        var git = repository.Git(["commit", .. IsQuiet ? ["--quiet"] : Array.Empty<string>(), .. Arguments]);
        (string Name, string? Value)[] variables =
            [(Reflog.ActionVariable, Action), ("GIT_EDITOR", SkipsEditor ? ":" : null), .. Author?.Variables ?? []];
        foreach (var (name, value) in variables.Where(variable => variable.Value is not null))
        {
            git.Environment[name] = value;
        }

        return git;
    }
}
