using System.Text;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Search.Syntax;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.Submodules;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Search.Sources;

/// <summary>The repository that a search starts in, or one of its submodules. It owns the workspace.</summary>
internal sealed class SearchedRepository : IDisposable
{
    private readonly TextUnit unit;
    private readonly Lazy<GitIndex> index;
    private readonly Dictionary<Submodule, SearchedRepository?> submodules = [];
    private readonly Dictionary<ObjectId, SubmoduleMap> maps = [];

    public SearchedRepository(Workspace workspace, TextUnit unit, GitPath folder = default)
    {
        (Workspace, this.unit, Folder) = (workspace, unit, folder);
        index = new Lazy<GitIndex>(workspace.ReadIndex);
        Rules = new PathRules(this, unit);

        // Opened now, as workers will fork it.
        HasFiles = Directory.Exists(workspace.Repository.Layout.WorkTree) && workspace.WorkTree is not null;
    }

    public Workspace Workspace { get; }

    /// <summary>Where it lies in the outermost repository.</summary>
    public GitPath Folder { get; }

    public bool HasFiles { get; }

    public PathRules Rules { get; }

    public IndexEntry[] Entries => index.Value.Entries;

    /// <summary>The paths that belong in the work tree but that the volume cannot hold, with what is staged.</summary>
    public Dictionary<GitPath, TreeItem> Skipped => field ??= SkipList.Read(Workspace.Repository.Layout.GitDirectory)
        .Values.Where(skip => skip.State is SkipState.Absent or SkipState.Written)
        .Where(skip => Entries.StagesAt(GitIndex.Find(Entries, skip.Path)) is [{ Marks: not 0 } or { Stage: > 0 }, ..])
        .ToDictionary(skip => skip.Path, skip => AttributeFiles.Staged(Entries, skip.Path));

    /// <summary>
    /// A .gitattributes file: from the work tree, else from the index, whatever is being searched. Any thread may call.
    /// </summary>
    public byte[]? ReadAttributes(GitPath path)
    {
        if (!HasFiles)
        {
            return null;
        }

        using var reader = new FileReader(Workspace.WorkTree, Workspace.Objects);
        return AttributeFiles.ReadFile(reader.Files, path)
            ?? AttributeFiles.ReadBlob(reader.Objects, AttributeFiles.Staged(Entries, path));
    }

    /// <summary>Null for one that is not active, or whose repository is not here.</summary>
    /// <param name="tree">The tree that is being searched; none for the index.</param>
    public SearchedRepository? Submodule(GitPath path, ObjectId tree)
    {
        var map = Submodules(tree);
        if (!HasFiles || (map.At(path) ?? Submodules().At(path)) is not { } named || !map.IsActive(named))
        {
            return null;
        }

        if (!submodules.TryGetValue(named, out var submodule))
        {
            submodules[named] = submodule = Open(map, named) is { } workspace
                ? new SearchedRepository(workspace, unit, Folder.Child(path.Span))
                : null;
        }

        return submodule;
    }

    public void Dispose()
    {
        foreach (var submodule in submodules.Values)
        {
            submodule?.Dispose();
        }

        Workspace.Dispose();
    }

    /// <summary>The submodules as the index has them, or a tree: one may have had another place in the past.</summary>
    private SubmoduleMap Submodules(ObjectId tree = default)
    {
        if (!maps.TryGetValue(tree, out var map))
        {
            maps[tree] = map = tree.IsNone ? SubmoduleFolders.Map(Workspace, Entries) : MapIn(tree);
        }

        return map;
    }

    private SubmoduleMap MapIn(ObjectId tree)
    {
        using var reader = Workspace.Objects.NewReader();
        var file = TreeLookup.Find(reader, tree, GitPath.From(SubmoduleMap.FileName));
        string text = file.Mode.IsFile() ? Encoding.UTF8.GetString(reader.Read(file.Id, ObjectType.Blob)) : "";
        return new SubmoduleMap(Workspace.Repository, text);
    }

    private Workspace? Open(SubmoduleMap map, Submodule submodule) =>
        SubmoduleFolders.TryOpen(Workspace, submodule.Path)
            ?? (Repositories.TryOpenAt(map.GitDirectory(submodule), Workspace.Invocation) is { } stored
                ? SubmoduleFolders.Open(Workspace, stored)
                : null);
}
