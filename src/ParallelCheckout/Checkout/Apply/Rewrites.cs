using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// The old files that are not removed first, in the hope of writing over them: that saves an inode, two changes to the
/// folder and the freeing of blocks. Workers may share it, each with items of its own.
/// </summary>
internal sealed class Rewrites(FileActions actions)
{
    private readonly bool[] isKept = new bool[actions.Plan.Work.Length];

    /// <param name="items">Those that will be written with no program in between.</param>
    public void Choose(List<int> items)
    {
        var replaced = items.FindAll(item => actions.Does(item, FileAction.Remove)
            && actions.Survey[item].Kind == FileKind.File
            && actions.Plan.Work[item].Target.Mode.IsFile());
        if (replaced.Count > 0 && IsWanted() && RewriteNote.TryRecord(actions.Survey.Target.Workspace.Repository))
        {
            replaced.ForEach(item => isKept[item] = true);
        }
    }

    public bool Keeps(int item) => isKept[item];

    /// <summary>Whether the old file is still there. From now on it is the caller's to write over or remove.</summary>
    public bool Take(int item) => Interlocked.Exchange(ref isKept[item], false);

    private bool IsWanted()
    {
        var target = actions.Survey.Target;

        // A hard disk would seek to read each last block, and a share would be asked about each file several times.
        bool pays = target.Workspace.FileStorage == StorageKind.Solid;

        // Only Windows tells how the name of an open file is spelled.
        bool knowsNames = OperatingSystem.IsWindows() || !target.Names.HasAliases;
        return pays && knowsNames && target.Workspace.Repository.Config.GetBool("pcheckout.rewriteInPlace") != false;
    }
}
