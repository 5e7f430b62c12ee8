using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;

namespace ParallelCheckout.WorkTree;

[Flags]
internal enum TrackedAs
{
    Nothing = 0,
    File = 1,
    Submodule = 2,

    /// <summary>The index has entries inside it.</summary>
    Folder = 4,
}

/// <summary>
/// Tells what the index knows of a path as the disk spells it, which may not be the index's way. Thread-safe.
/// </summary>
internal sealed class TrackedNames
{
    private readonly IndexEntry[] entries;
    private readonly Lazy<Dictionary<GitPath, TrackedAs>>? inAnyCase;
    private readonly Lazy<Dictionary<FileId, TrackedAs>>? byIdentity;

    public TrackedNames(Workspace workspace, GitIndex index)
    {
        entries = index.Entries;
        var config = workspace.Repository.Config;
        inAnyCase = config.GetBool("core.ignorecase") == true ? new(() => Paths(CaseFolding.Comparer)) : null;
        byIdentity = config.GetBool("core.precomposeunicode") == true ? new(() => Identities(workspace)) : null;
    }

    public TrackedAs Of(IWorkTree files, GitPath path)
    {
        var tracked = Exactly(path);
        if (tracked == TrackedAs.Nothing && inAnyCase is not null)
        {
            tracked = inAnyCase.Value.GetValueOrDefault(path);
        }

        // macOS may list an accent as a character of its own, where the index has one for the letter and its accent.
        if (tracked == TrackedAs.Nothing
            && byIdentity is not null
            && !Ascii.IsValid(path.Span)
            && files.Identify(path) is { } id)
        {
            tracked = byIdentity.Value.GetValueOrDefault(id);
        }

        return tracked;
    }

    private static TrackedAs Leaf(in IndexEntry entry) =>
        entry.Mode == EntryMode.Submodule ? TrackedAs.Submodule : TrackedAs.File;

    private TrackedAs Exactly(GitPath path)
    {
        int at = GitIndex.Find(entries, path);
        if (at >= 0 && entries[at].Stage == 0)
        {
            return Leaf(entries[at]);
        }

        int inside = ~GitIndex.Find(entries, path.Child([]));
        bool isFolder = inside >= 0 && inside < entries.Length && entries[inside].Path.IsInside(path);
        return (at >= 0 ? Leaf(entries[at]) : TrackedAs.Nothing) | (isFolder ? TrackedAs.Folder : TrackedAs.Nothing);
    }

    private Dictionary<GitPath, TrackedAs> Paths(IEqualityComparer<GitPath>? comparer)
    {
        var paths = new Dictionary<GitPath, TrackedAs>(entries.Length, comparer);
        GitPath previous = default;
        foreach (ref readonly var entry in entries.AsSpan())
        {
            paths[entry.Path] = paths.GetValueOrDefault(entry.Path) | Leaf(entry);
            for (var folder = entry.Path.Parent; !folder.IsRoot && !previous.IsInside(folder); folder = folder.Parent)
            {
                paths[folder] = paths.GetValueOrDefault(folder) | TrackedAs.Folder;
            }

            previous = entry.Path;
        }

        return paths;
    }

    private Dictionary<FileId, TrackedAs> Identities(Workspace workspace)
    {
        using var files = workspace.WorkTree.Fork();
        Dictionary<FileId, TrackedAs> identities = [];
        foreach (var (path, tracked) in Paths(null))
        {
            if (!Ascii.IsValid(path.Span) && files.Identify(path) is { } id)
            {
                identities[id] = tracked;
            }
        }

        return identities;
    }
}
