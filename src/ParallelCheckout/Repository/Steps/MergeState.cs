using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Refs;
using static ParallelCheckout.Repository.StateFiles;

namespace ParallelCheckout.Repository.Steps;

/// <summary>What git keeps while a merge, a cherry-pick or a revert waits to be committed.</summary>
internal static class MergeState
{
    /// <summary>None also once git has pruned it: the ref does not keep its commit alive.</summary>
    public static ObjectId ReadAutostash(IRepository repository) =>
        StashList.IfPresent(repository, repository.ReadRef(
            repository.ReadRef(Autostash).IsNone ? HiddenAutostash : Autostash));

    /// <summary>The steps that forget it; none when nothing waits.</summary>
    public static List<Step> End(IRepository repository)
    {
        List<Step> steps = [];

        // Changes that a merge stashed away are the user's work: they go to the stash list.
        if (ReadAutostash(repository) is { IsNone: false } stash)
        {
            steps.AddRange(PushStash.For(repository, stash, "autostash"));
        }

        // A series of picks is over when the one being dropped was its last.
        if (Read(repository, SeriesList)?.TrimEnd().Contains('\n') == false
            && GitInProgress.Picking(repository) is not null)
        {
            steps.AddRange(WriteStateFile.RemoveFolder(repository, SeriesFolder));
        }

        return
        [
            .. steps,
            .. RefsOfMerge.Concat([PickHead, RevertHead]).Select(name => MoveRef.FromCurrent(repository, name, default))
                .Where(deletion => !deletion.From.IsNone),
            .. OfMerge.Append(SquashMessage).Select(name => WriteStateFile.FromCurrent(repository, name, null))
                .Where(removal => removal.From is not null),
        ];
    }
}
