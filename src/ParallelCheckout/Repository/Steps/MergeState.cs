using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Repository.Steps;

/// <summary>What git keeps while a merge, a cherry-pick or a revert waits to be committed.</summary>
internal static class MergeState
{
    public const string Autostash = "MERGE_AUTOSTASH";

    /// <summary>Where it is kept while git commits the merge, if git is not to apply it.</summary>
    public const string HiddenAutostash = "PCHECKOUT_AUTOSTASH";

    private const string Sequencer = "sequencer";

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

        if (IsAtLastPick(repository))
        {
            steps.AddRange(WriteStateFile.RemoveFolder(repository, Sequencer));
        }

        foreach (string name in new[] { "CHERRY_PICK_HEAD", "REVERT_HEAD", "AUTO_MERGE", Autostash, HiddenAutostash })
        {
            if (MoveRef.FromCurrent(repository, name, default) is { From.IsNone: false } deletion)
            {
                steps.Add(deletion);
            }
        }

        foreach (string name in new[] { "MERGE_HEAD", "MERGE_RR", "MERGE_MSG", "MERGE_MODE", "SQUASH_MSG" })
        {
            if (WriteStateFile.FromCurrent(repository, name, null) is { From: not null } removal)
            {
                steps.Add(removal);
            }
        }

        return steps;
    }

    /// <summary>A series of picks is over when the one being dropped was its last.</summary>
    private static bool IsAtLastPick(IRepository repository) =>
        TextFiles.ReadLine(Path.Join(repository.Layout.GitDirectory, Sequencer, "todo")) is { } todo
        && !todo.Contains('\n')
        && !(repository.ReadRef("CHERRY_PICK_HEAD").IsNone && repository.ReadRef("REVERT_HEAD").IsNone);
}
