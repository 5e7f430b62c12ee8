using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Repository;

/// <summary>The commands that stop half-way and wait for the user, whichever program began them.</summary>
internal static class GitInProgress
{
    public const string Merge = "merge", Rebase = "rebase", CherryPick = "cherry-pick", Revert = "revert";

    /// <summary>The command that has stopped, or null.</summary>
    public static string? Command(IRepository repository) =>
        Rebasing(repository) ?? Merging(repository) ?? Picking(repository) ?? Series(repository);

    /// <summary>The cherry-pick or revert that waits to be committed.</summary>
    public static string? Picking(IRepository repository) =>
        !repository.ReadRef(StateFiles.PickHead).IsNone ? CherryPick
        : !repository.ReadRef(StateFiles.RevertHead).IsNone ? Revert
        : null;

    /// <summary>That of several commits, which goes on after the user has committed the pick that stopped it.</summary>
    public static string? Series(IRepository repository) =>
        StateFiles.Read(repository, StateFiles.SeriesList)?.TrimStart() switch
        {
            ['p', ..] => CherryPick,
            ['r', ..] => Revert,
            _ => null,
        };

    /// <summary>Refuses while a merge or a cherry-pick waits to be committed.</summary>
    public static void RefuseMerge(IRepository repository) =>
        Refuse(Merging(repository) ?? (Picking(repository) == CherryPick ? CherryPick : null));

    public static void RefuseRebase(IRepository repository) => Refuse(Rebasing(repository));

    public static void RefuseAny(IRepository repository) =>
        Refuse(Rebasing(repository) ?? Merging(repository) ?? Picking(repository));

    private static string? Merging(IRepository repository) =>
        StateFiles.Exists(repository, StateFiles.MergeHead) ? Merge : null;

    private static string? Rebasing(IRepository repository) =>
        StateFiles.Exists(repository, StateFiles.ApplyFolder)
            ? StateFiles.Exists(repository, $"{StateFiles.ApplyFolder}/applying") ? "am" : Rebase
            : StateFiles.Exists(repository, StateFiles.RebaseFolder) ? Rebase : null;

    private static void Refuse(string? command)
    {
        if (command is not null)
        {
            throw CheckoutException.Fatal(
                $"'git {command}' is not finished. First run 'git {command} --continue' or 'git {command} --abort'.");
        }
    }
}
