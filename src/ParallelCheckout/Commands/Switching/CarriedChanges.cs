using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Threading;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Switching;

/// <summary>
/// Finds the local changes that a switch has carried along. The files that it leaves alone are looked at while it
/// runs; only those in doubt are read, and only afterwards, as the attributes may be changing.
/// </summary>
internal sealed class CarriedChanges(Workspace workspace) : IDisposable
{
    private readonly CancellationTokenSource stop =
        CancellationTokenSource.CreateLinkedTokenSource(workspace.Invocation.Cancellation);

    private Task<GitPath[]>? inDoubt;
    private Func<bool> wasNothingStaged = () => false;

    /// <summary>Without this call, all the looking is done afterwards.</summary>
    /// <param name="edits">From <paramref name="tree"/>. Their files will hold no local change.</param>
    public void LookMeanwhile(GitIndex index, ObjectId tree, Edits edits)
    {
        wasNothingStaged = () => TrackedChanges.IsKnownToEqual(index, tree);
        inDoubt = Background.Run(() => Look(index, edits));
    }

    /// <summary>Once the switch to this tree is done: each changed path with git's letter for it, sorted.</summary>
    public IEnumerable<(char Letter, GitPath Path)> List(ObjectId tree)
    {
        var doubts = inDoubt?.GetAwaiter().GetResult();
        if (doubts is [] && wasNothingStaged())
        {
            yield break;
        }

        var index = workspace.ReadIndex();
        var changes = TrackedChanges.Staged(workspace, index, tree)
            .ToDictionary(change => change.Path, change => (Committed: change.Old, Local: change.New));
        foreach (var file in TrackedChanges.Find(
            workspace, index, passOver: doubts is null ? null : path => doubts.AsSpan().BinarySearch(path) < 0))
        {
            var entry = index.Entries[index.Find(file.Path)];
            var unstaged = entry.Stage != 0 || entry.Has(EntryMarks.IntentToAdd) ? default : entry.Item();
            var committed = changes.TryGetValue(file.Path, out var staged) ? staged.Committed : unstaged;
            changes[file.Path] = (committed, file.Item);
        }

        foreach (var (path, change) in changes.OrderBy(pair => pair.Key))
        {
            if (Letter(change.Committed, change.Local) is { } letter)
            {
                yield return (letter, path);
            }
        }
    }

    public void Dispose()
    {
        stop.Cancel();
        Task.WaitAny(inDoubt ?? Task.CompletedTask);
        stop.Dispose();
    }

    private static char? Letter(TreeItem committed, TreeItem local) => (committed.Exists, local.Exists) switch
    {
        (false, false) => null,
        (false, true) => 'A',
        (true, false) => 'D',
        _ => committed.Mode == local.Mode || (committed.Mode.IsFile() && local.Mode.IsFile()) ? 'M' : 'T',
    };

    private GitPath[] Look(GitIndex index, Edits edits)
    {
        var suspects = FileMonitor.Suspects(workspace.Repository, index, stop.Token)
            ?? new(index.Entries.Length, defaultValue: true);
        int at = 0;
        foreach (ref readonly var edit in edits.Paths.AsSpan())
        {
            if (TreeEdits.Seek(index.Entries, edit.Path, ref at))
            {
                suspects[at] = false;
            }
        }

        return TrackedChanges.InDoubt(workspace, index, suspects.Get, stop.Token);
    }
}
