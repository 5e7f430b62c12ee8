using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>Settles, by file id, the creates that failed over their name although no rule foresaw it.</summary>
internal sealed class LateCollisions(FileActions actions, PendingWrites pending, List<Obstacle> obstacles)
{
    private readonly TargetFolder target = actions.Survey.Target;
    private readonly PathWork[] work = actions.Plan.Work;
    private readonly Lock gate = new();
    private readonly HashSet<int> triedAgain = [];
    private SortedList<int, FileSystemException>? deferred;

    public List<Skip> Skips { get; } = [];

    /// <summary>How many of the skips are files or links.</summary>
    public int LostFiles { get; private set; }

    public bool IsAboutName(FileSystemException failure) => target.Names.HasAliases && failure.Error switch
    {
        FileError.Exists => true,
        FileError.InvalidName => target.Names.Rules.WindowsNames || OperatingSystem.IsMacOS(),
        _ => false,
    };

    /// <summary>Sets aside a create that failed over its name. Any thread may call.</summary>
    public void Defer(int item, FileSystemException failure)
    {
        lock (gate)
        {
            pending.Withdraw(item);
            (deferred ??= [])[item] = failure;
        }
    }

    /// <param name="holder">What has the folder's name; the root if the volume refuses it.</param>
    public void LoseFolder(GitPath folder, GitPath holder, FileSystemException failure)
    {
        foreach (int item in actions.Tree.Inside(folder).Where(pending.Awaits))
        {
            Lose(item, folder, holder, failure);
        }
    }

    /// <summary>Skips a link whose target the volume cannot hold. Any thread may call.</summary>
    public void LoseLink(int item)
    {
        var skip = new Skip(work[item].Path, NameFault.LinkTarget);
        if (pending.Awaits(item))
        {
            Lose(item, skip, new FileSystemException(FileError.Other, "create the link", skip.Path, skip.Reason));
        }
    }

    /// <summary>
    /// Once nothing is being written: decides each deferred create, and returns those that won and are to be written
    /// again.
    /// </summary>
    public int[] SettleDeferred() => deferred is null ? [] : Settle(deferred);

    private int[] Settle(SortedList<int, FileSystemException> failures)
    {
        deferred = null;
        using var files = target.Files.Fork();
        using var volume = target.NewVolume();
        var written = actions.Tree.Where(pending.IsWritten)
            .ToLookup(item => (pending.StatOf(item).Inode, pending.StatOf(item).Size), item => work[item].Path);
        List<int> winners = [.. failures.Keys.Where(item => IsFreed(item) && triedAgain.Add(item))];
        winners.ForEach(pending.Renew);
        var groups = failures.Keys.Except(winners)
            .GroupBy(item => failures[item].Error == FileError.Exists ? HolderOf(work[item].Path) : default)
            .ToList();
        foreach (var group in groups)
        {
            var holder = group.Key;
            int last = group.Last(), held = holder.IsRoot ? -1 : actions.Tree.Find(holder);
            if (GivesWay(held, last))
            {
                Lose(held, holder, work[last].Path, failures[last]);
                files.Remove(holder);
                pending.Renew(last);
                winners.Add(last);
                holder = work[last].Path;
            }

            foreach (int item in group.Where(item => !pending.Awaits(item)))
            {
                Lose(item, work[item].Path, holder, failures[item]);
            }
        }

        return [.. winners];

        bool IsFreed(int item) => failures[item].Error == FileError.Exists && target.Workspace.Retry.Insist(
            files,
            work[item].Path,
            (disk, path) => !disk.Stat(path).Exists || (IsLeaving(HolderOf(path)) ? throw InUse(path) : false));

        GitPath HolderOf(GitPath path)
        {
            var stat = files.Stat(path).Stat;
            return written[(stat.Inode, stat.Size)]
                .FirstOrDefault(other => volume.IsSameFile(other, path), volume.RealName(path));
        }
    }

    private static FileSystemException InUse(GitPath path) =>
        new(FileError.Locked, "replace", path, FileErrors.LockedCause);

    /// <summary>A file that was removed while another program has it open can keep its name for so long.</summary>
    private bool IsLeaving(GitPath holder) => actions.Tree.Find(holder) is >= 0 and int item
        ? !pending.IsWritten(item) && actions.Does(item, FileAction.Remove)
        : obstacles.Exists(obstacle => obstacle.Path == holder);

    /// <summary>Only a file that is new in this run gives way, and only to one that is later in index order.</summary>
    private bool GivesWay(int held, int rival) =>
        held >= 0
        && held < rival
        && pending.IsWritten(held)
        && work[held] is { Was.Exists: false, Target.Mode: not EntryMode.Submodule }
        && !ShortNames.IsLookAlike(work[rival].Path.Name);

    /// <summary>A name that no other spelling has taken was taken by another program, which stays a failure.</summary>
    private void Lose(int item, GitPath name, GitPath holder, FileSystemException failure)
    {
        if (IsLeaving(holder))
        {
            throw HeldFileRetry.GiveUp(target.Files.Root, [InUse(holder)]);
        }

        var path = work[item].Path;
        var skip = holder.IsRoot ? new Skip(path, NameFault.RefusedName) : Skip.LostTo(path, name, holder);
        Lose(item, holder == name ? throw failure : skip, failure);
    }

    private void Lose(int item, Skip skip, FileSystemException failure)
    {
        if (target.Names.Forbids(skip) || SkipPolicy.WouldLoseContent(actions.Plan.Edits, skip))
        {
            throw failure;
        }

        lock (gate)
        {
            pending.Withdraw(item);
            LostFiles += work[item].Target.Mode == EntryMode.Submodule ? 0 : 1;
            Skips.Add(skip);
        }
    }
}
