using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Planning;
using ParallelCheckout.Threading;

namespace ParallelCheckout.WorkTree;

/// <summary>
/// The part of a work tree that a plan touches: its paths, their folders, and the way to visit them in parallel.
/// </summary>
internal sealed class Site
{
    private const int PathsPerBatch = 64;

    private readonly Folder[] folderOf;
    private readonly int[] placeInFolder;

    public Site(IWorkTree files, WorkerPool pool, PathWork[] work)
    {
        (Files, Pool, Work) = (files, pool, work);
        folderOf = new Folder[work.Length];
        placeInFolder = new int[work.Length];
        var folder = new Folder(default, null);
        Levels = [[folder]];
        for (int i = 0, depth = 0; i < work.Length; i++)
        {
            // Paths are sorted, so all that a folder holds is one stretch, and it is met once.
            var path = work[i].Path;
            for (; !path.IsInside(folder.Path); depth--)
            {
                folder = folder.Parent!;
            }

            for (int start = depth == 0 ? 0 : folder.Path.Length + 1;
                path.Span[start..].IndexOf(GitPath.Separator) is >= 0 and int length;
                start += length + 1)
            {
                if (++depth == Levels.Count)
                {
                    Levels.Add([]);
                }

                Levels[depth].Add(folder = new Folder(path.Prefix(start + length), folder));
            }

            folderOf[i] = folder;
            placeInFolder[i] = folder.PathCount++;
        }
    }

    public IWorkTree Files { get; }

    public WorkerPool Pool { get; }

    public PathWork[] Work { get; }

    /// <summary>The folders by depth; the first level is the root alone.</summary>
    public List<List<Folder>> Levels { get; }

    /// <summary>Untracked files that Guard has cleared for removal.</summary>
    public List<GitPath> Debris { get; } = [];

    /// <summary>Folders to remove once they are empty, apart from those that merely lose their files.</summary>
    public List<GitPath> OldFolders { get; } = [];

    /// <summary>Set on a volume where a file can answer to more than one name.</summary>
    public ContestedWrites? Names { get; set; }

    public Folder FolderOf(int item) => folderOf[item];

    /// <summary>
    /// An order in which all folders advance together. A folder's lock serialises the requests in it,
    /// so on slow storage neighbours in flight at once would only wait for each other.
    /// </summary>
    public float Spread(int item) => (placeInFolder[item] + 0.5f) / folderOf[item].PathCount;

    /// <summary>The place of the path in <see cref="Work"/>, or a negative number.</summary>
    public int Find(GitPath path) => Work.AsSpan().BinarySearch(new ByPath(path));

    /// <summary>Whether anything is to be written below the path.</summary>
    public bool GetsFiles(GitPath folder)
    {
        int at = ~Find(folder.Child([]));
        while (at < Work.Length && Work[at].Path.IsInside(folder) && !Work[at].Does(Steps.Write))
        {
            at++;
        }

        return at < Work.Length && Work[at].Path.IsInside(folder);
    }

    public int[] Where(Func<int, bool> wanted)
    {
        List<int> items = [];
        for (int i = 0; i < Work.Length; i++)
        {
            if (wanted(i))
            {
                items.Add(i);
            }
        }

        return [.. items];
    }

    /// <summary>Visits places in <see cref="Work"/>; it may reorder the array.</summary>
    public void ForEach<TState>(int[] items, Func<TState> newState, Action<TState, int> visit)
        where TState : IDisposable
    {
        bool spreads = Pool.IsBlocking;
        if (spreads)
        {
            Array.Sort(Array.ConvertAll(items, Spread), items);
        }

        Pool.Run(
            items.Length,
            newState,
            (state, i) => visit(state, items[i]),
            PathsPerBatch,
            inOrder: spreads ? items.Length : 0);
    }

    public void ForEach<T>(List<T> things, Action<IWorkTree, T> visit) =>
        Pool.Run(things.Count, Files.Fork, (files, i) => visit(files, things[i]), PathsPerBatch, inOrder: 0);

    /// <summary>Looks at each folder and path once, and never below a folder that is not there.</summary>
    public void Survey()
    {
        foreach (var level in Levels[1..])
        {
            level.ForEach(folder => folder.Found = folder.Parent!.Absence);
            ForEach(
                level.FindAll(folder => folder.Parent!.Found == FileKind.Folder),
                (files, folder) => folder.Found = files.Stat(folder.Path).Kind);
        }

        for (int i = 0; i < Work.Length; i++)
        {
            Work[i].Status = new FileStatus(folderOf[i].Absence);
        }

        ForEach(
            Where(i => folderOf[i].Found == FileKind.Folder),
            Files.Fork,
            (files, i) => Work[i].Status = files.Stat(Work[i].Path));
    }

    /// <summary>Once the steps are decided: marks the folders that get and lose files.</summary>
    public void MarkFolders(Func<int, bool> mayEmptyFolders)
    {
        for (int i = 0; i < Work.Length; i++)
        {
            for (var folder = folderOf[i];
                Work[i].Does(Steps.Write) && folder is { GetsFiles: false };
                folder = folder.Parent)
            {
                folder.GetsFiles = true;
            }

            for (var folder = folderOf[i];
                Work[i].Was.Exists && !Work[i].Target.Exists && folder is { LosesFiles: false } && mayEmptyFolders(i);
                folder = folder.Parent)
            {
                folder.LosesFiles = true;
            }
        }
    }

    private readonly struct ByPath(GitPath path) : IComparable<PathWork>
    {
        public int CompareTo(PathWork other) => path.CompareTo(other.Path);
    }
}
