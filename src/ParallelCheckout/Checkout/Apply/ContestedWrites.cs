using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// Keeps timing out of the result on a volume with aliases. It orders the creates that could race for a name,
/// and settles by file id those that failed although no rule foresaw it.
/// </summary>
internal sealed class ContestedWrites(Site site, Plan plan, Ledger ledger, List<Respelling> respellings)
{
    private readonly Lock gate = new();
    private SortedList<int, FileSystemException>? failed;
    private int[]? lookAlikes;
    private ILookup<GitPath, GitPath>? removed;

    /// <summary>Files that were counted as written and are not.</summary>
    public int LostWrites { get; private set; }

    /// <summary>
    /// Whether a listed file is one that the plan removes: in a merged folder the index may spell it otherwise.
    /// </summary>
    public bool IsRemovedInOtherCase(GitPath path)
    {
        removed ??= site.Work.Where(work => work.Does(Steps.Remove))
            .ToLookup(work => work.Path, work => work.Path, CaseFolding.Comparer);
        using var volume = new Volume(site.Files, ledger.Settings);
        return removed[path].Any(other => volume.IsSameFile(other, path));
    }

    /// <summary>Renames the folders that the removals left standing under their old spelling.</summary>
    public void Respell()
    {
        foreach (var (from, to) in respellings)
        {
            using var files = site.Files.Fork();
            if (files.Stat(from).Kind == FileKind.Folder)
            {
                files.Rename(from, to);
            }
        }
    }

    /// <summary>
    /// Goes ahead in the folders of this depth, which now exist. Names that look like 8.3 aliases come first,
    /// so that no generated alias takes them; then folders with several spellings, the last in index order first.
    /// </summary>
    public void GoFirstIn(int depth, Action<int[]> write)
    {
        using var files = site.Files.Fork();
        var below = depth + 1 < site.Levels.Count
            ? site.Levels[depth + 1].FindAll(folder => folder.GetsFiles && folder.Found != FileKind.Folder)
            : [];
        below.Reverse();
        below.FindAll(folder => ShortNames.IsLookAlike(folder.Path.Name)).ForEach(folder => MakeFolder(files, folder));

        lookAlikes ??= site.Where(
            item => site.Work[item].Does(Steps.Write) && ShortNames.IsLookAlike(site.Work[item].Path.Name));
        if (lookAlikes.Length > 0)
        {
            write(Array.FindAll(lookAlikes, item => site.Work[item].Path.Span.Count(GitPath.Separator) == depth));
        }

        var spellings = new PathMap<Folder>(PathCase.Ignored);
        foreach (var folder in below)
        {
            if (spellings.GetOrAdd(folder.Path, folder) is var last
                && (last != folder || Volume.MayBeAlias(folder.Path)))
            {
                MakeFolder(files, last);
            }
        }
    }

    /// <summary>
    /// Makes the folder if that is still to do. When its name is another's or is refused, all that was to go
    /// into it is skipped.
    /// </summary>
    public void MakeFolder(IWorkTree files, Folder folder)
    {
        folder.GetsFiles &= folder.Parent!.GetsFiles;
        if (!folder.GetsFiles || folder.Found == FileKind.Folder)
        {
            return;
        }

        try
        {
            folder.WasCreated = Folder.Create(files, folder.Path);
            if (!folder.WasCreated
                && ShortNames.IsLookAlike(folder.Path.Name)
                && !CaseFolding.Same(RealName(files, folder.Path).Span, folder.Path.Span))
            {
                throw new FileSystemException(
                    FileError.Exists, "create the folder", folder.Path, "it is the short name of another");
            }

            folder.Found = FileKind.Folder;
        }
        catch (FileSystemException failure) when (IsAboutName(failure))
        {
            var holder = failure.Error == FileError.Exists ? RealName(files, folder.Path) : default;
            folder.GetsFiles = false;
            for (int item = ~site.Find(folder.Path.Child([]));
                item < site.Work.Length && site.Work[item].Path.IsInside(folder.Path);
                item++)
            {
                if (site.Work[item].Does(Steps.Write))
                {
                    Lose(item, folder.Path, holder, failure);
                }
            }
        }
    }

    public bool IsAboutName(FileSystemException failure) =>
        failure.Error == FileError.Exists
        || (failure.Error == FileError.InvalidName
            && (ledger.Settings.Rules.WindowsNames || OperatingSystem.IsMacOS()));

    /// <summary>Sets aside a create that failed over its name. Any thread may call.</summary>
    public void Defer(int item, FileSystemException failure)
    {
        lock (gate)
        {
            site.Work[item].Steps &= ~Steps.Write;
            (failed ??= [])[item] = failure;
        }
    }

    /// <summary>
    /// Once nothing is being written: decides each deferred create, and returns those that won and are to
    /// be written again.
    /// </summary>
    public int[] SettleDeferred() => failed is null ? [] : Settle(failed);

    private int[] Settle(SortedList<int, FileSystemException> failed)
    {
        this.failed = null;
        using var files = site.Files.Fork();
        using var volume = new Volume(files, ledger.Settings);
        var written = site.Where(item => site.Work[item].Does(Steps.Settled))
            .ToLookup(item => (site.Work[item].Status.Stat.Inode, site.Work[item].Status.Stat.Size));
        var groups = failed.Keys.GroupBy(
            item => failed[item].Error == FileError.Exists ? HolderOf(site.Work[item].Path) : default)
            .ToList();
        List<int> winners = [];
        foreach (var group in groups)
        {
            // Only a file that is new in this run gives way.
            var holder = group.Key;
            int last = group.Last(), held = holder.IsRoot ? -1 : site.Find(holder);
            if (held >= 0
                && held < last
                && site.Work[held] is { Was.Exists: false, Status.Kind: not FileKind.Folder }
                && site.Work[held].Does(Steps.Settled)
                && !ShortNames.IsLookAlike(site.Work[last].Path.Name))
            {
                Lose(held, holder, site.Work[last].Path, failed[last]);
                files.Remove(holder);
                site.Work[last].Steps |= Steps.Write;
                winners.Add(last);
                holder = site.Work[last].Path;
            }

            foreach (int item in group.Where(item => !site.Work[item].Does(Steps.Write)))
            {
                Lose(item, site.Work[item].Path, holder, failed[item]);
            }
        }

        return [.. winners];

        GitPath HolderOf(GitPath path)
        {
            var stat = files.Stat(path).Stat;
            return written[(stat.Inode, stat.Size)].Select(item => site.Work[item].Path)
                .FirstOrDefault(other => volume.IsSameFile(other, path), volume.RealName(path));
        }
    }

    private GitPath RealName(IWorkTree files, GitPath path)
    {
        using var volume = new Volume(files, ledger.Settings);
        return volume.RealName(path);
    }

    /// <summary>
    /// A name that is taken by no other spelling was taken by another program meanwhile, which stays a failure.
    /// </summary>
    private void Lose(int item, GitPath name, GitPath holder, FileSystemException failure)
    {
        ref var work = ref site.Work[item];
        var skip = holder.IsRoot ? new Skip(work.Path, NameFault.RefusedName) : Skip.LostTo(work.Path, name, holder);
        if (holder == name || ledger.Settings.Forbids(skip))
        {
            throw failure;
        }

        lock (gate)
        {
            work.Steps &= ~(Steps.Write | Steps.Settled);
            LostWrites += work.Target.Mode == EntryMode.Submodule ? 0 : 1;
            ledger.Current.Set(work.Path, skip);
            if (work.New >= 0)
            {
                plan.Entries[work.New].Marks |= ledger.MarksFor(skip);
            }
        }
    }
}
