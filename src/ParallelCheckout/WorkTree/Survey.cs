using ParallelCheckout.FileSystem;

namespace ParallelCheckout.WorkTree;

/// <summary>What the disk held, at one moment, at some paths and at the folders that lead to them.</summary>
internal sealed class Survey
{
    private readonly FileStatus[] statuses;
    private readonly FileKind[] folderKinds;

    private Survey(TargetFolder target, PathTree tree, FileStatus[] statuses, FileKind[] folderKinds) =>
        (Target, Tree, this.statuses, this.folderKinds) = (target, tree, statuses, folderKinds);

    private Survey(TargetFolder target, PathTree tree)
        : this(target, tree, new FileStatus[tree.Paths.Length], new FileKind[tree.Folders.Count])
    {
    }

    public TargetFolder Target { get; }

    public PathTree Tree { get; }

    /// <summary>Whether a name that is given as missing is in truth taken, by a file or folder that leaves.</summary>
    public bool HidesAliases { get; private init; }

    public ReadOnlySpan<FileStatus> Statuses => statuses;

    public ref readonly FileStatus this[int item] => ref statuses[item];

    /// <summary>Looks at each folder and path once, and never below a folder that is not there.</summary>
    /// <param name="paths">Sorted.</param>
    public static Survey Take(TargetFolder target, GitPath[] paths) => new Survey(target, new PathTree(paths)).Look();

    /// <summary>
    /// For paths that are to stay as they are: it takes what it can from listings, where
    /// <see cref="IWorkTree.ListsStatus"/>.
    /// </summary>
    public static Survey Glance(TargetFolder target, GitPath[] paths)
    {
        var survey = new Survey(target, new PathTree(paths));
        if (target.Files.ListsStatus)
        {
            var folders = survey.Tree.Folders.FindAll(folder => survey.Tree.CountIn(folder) > 0);
            target.Pool.Run(
                folders.Count, target.Files.Fork, (files, i) => survey.List(files, folders[i]), batch: 16, inOrder: 0);
        }

        return survey.Look();
    }

    public FileKind KindOf(Folder folder) => folderKinds[folder.Number];

    public bool Has(Folder folder) => KindOf(folder) == FileKind.Folder;

    /// <summary>For a path that is blocked: the place above it where a file or a link stands for a folder.</summary>
    public Folder BlockerOf(int item)
    {
        var folder = Tree.FolderOf(item);
        while (KindOf(folder) == FileKind.Blocked)
        {
            folder = folder.Parent!;
        }

        return folder;
    }

    /// <summary>The same findings for some of the paths, with no second look.</summary>
    public Survey Narrow(GitPath[] paths)
    {
        var narrow = new Survey(Target, new PathTree(paths));
        narrow.folderKinds[0] = folderKinds[0];
        for (int item = 0; item < paths.Length; item++)
        {
            int old = Tree.Find(paths[item]);
            narrow.statuses[item] = statuses[old];
            var (folder, same) = (narrow.Tree.FolderOf(item), Tree.FolderOf(old));
            for (; folder.Parent is not null; (folder, same) = (folder.Parent, same.Parent!))
            {
                narrow.folderKinds[folder.Number] = KindOf(same);
            }
        }

        return narrow;
    }

    /// <summary>The survey as if nothing had been found at these items and folders.</summary>
    public Survey Without(int[] items, List<Folder> folders)
    {
        if (items.Length + folders.Count == 0)
        {
            return this;
        }

        var copy = new Survey(Target, Tree, [.. statuses], [.. folderKinds]) { HidesAliases = true };
        Array.ForEach(items, item => copy.statuses[item] = default);
        folders.ForEach(folder => copy.folderKinds[folder.Number] = FileKind.Missing);
        return copy;
    }

    /// <summary>Visits the wanted items in parallel, in the order that suits the storage.</summary>
    public void ForEach<TState>(Func<int, bool> wanted, Func<TState> newState, Action<TState, int> visit)
        where TState : IDisposable
    {
        int[] items = Tree.Where(wanted);
        bool spreads = Target.Pool.IsBlocking;
        if (spreads)
        {
            Array.Sort(Array.ConvertAll(items, Tree.Spread), items);
        }

        int inOrder = spreads ? items.Length : 0;
        Target.Pool.Run(
            items.Length, newState, (state, i) => visit(state, items[i]), TargetFolder.PathsPerBatch, inOrder);
    }

    private bool Blocks(Folder folder) => KindOf(folder) is not (FileKind.Missing or FileKind.Folder);

    /// <summary>A name that is not listed as a file may be there in another spelling, so it is left open.</summary>
    private void List(IWorkTree files, Folder folder)
    {
        try
        {
            foreach (var entry in files.List(folder.Path))
            {
                if (Tree.Find(folder.Path.Child(entry.Name)) is >= 0 and int item)
                {
                    statuses[item] = entry.Status;
                }

                for (var plain = folder; plain is not null && !Has(plain); plain = plain.Parent)
                {
                    folderKinds[plain.Number] = FileKind.Folder;
                }
            }
        }
        catch (FileSystemException)
        {
            // A folder that may not be listed can still be passed.
        }
    }

    private Survey Look()
    {
        LookAtFolders();
        LookAtPaths();
        return this;
    }

    private void LookAtFolders()
    {
        folderKinds[0] = Target.Exists ? FileKind.Folder : FileKind.Missing;
        foreach (var level in Tree.Levels[1..])
        {
            level.FindAll(folder => Blocks(folder.Parent!))
                .ForEach(folder => folderKinds[folder.Number] = FileKind.Blocked);
            Target.ForEach(
                level.FindAll(folder => Has(folder.Parent!) && !Has(folder)),
                (files, folder) => folderKinds[folder.Number] = files.Stat(folder.Path).Kind);
        }
    }

    private void LookAtPaths()
    {
        Array.ForEach(Tree.Where(item => Blocks(Tree.FolderOf(item))), item => statuses[item] = new(FileKind.Blocked));
        ForEach(
            item => Has(Tree.FolderOf(item)) && !statuses[item].Exists,
            Target.Files.Fork,
            (files, item) => statuses[item] = files.Stat(Tree.Paths[item]));
    }
}
