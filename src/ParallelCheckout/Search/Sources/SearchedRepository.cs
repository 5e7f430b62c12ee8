using ParallelCheckout.Index;
using ParallelCheckout.Repository;
using ParallelCheckout.Search.Syntax;
using ParallelCheckout.Submodules;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Search.Sources;

/// <summary>The repository that a search starts in, or one of its submodules. It owns the workspace.</summary>
internal sealed class SearchedRepository : IDisposable
{
    private readonly TextUnit unit;
    private readonly Lazy<GitIndex> index;
    private readonly Dictionary<string, SearchedRepository?> submodules = [];
    private SubmoduleMap? map;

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
    public SearchedRepository? Submodule(GitPath path)
    {
        if (!submodules.TryGetValue(path.ToText(), out var submodule))
        {
            submodules[path.ToText()] = submodule = Open(path) is { } workspace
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

    private Workspace? Open(GitPath path)
    {
        map ??= SubmoduleFolders.Map(Workspace, Entries);
        if (!HasFiles || map.At(path) is not { } submodule || !map.IsActive(submodule))
        {
            return null;
        }

        return SubmoduleFolders.TryOpen(Workspace, path)
            ?? (Repositories.TryOpenAt(map.GitDirectory(submodule), Workspace.Invocation) is { } stored
                ? SubmoduleFolders.Open(Workspace, stored)
                : null);
    }
}
