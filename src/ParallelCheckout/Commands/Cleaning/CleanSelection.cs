using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Cleaning;

/// <summary>Decides what <c>clean</c> removes of what a scan found. No I/O.</summary>
internal sealed class CleanSelection(CleanRequest request, Pathspec pathspec, GitIndex index, GitPath startFolder)
{
    private readonly bool takesFolders = request.Folders || request.Pathspecs.Count > 0;
    private readonly bool wantsIgnored = request.Scope == CleanScope.OnlyIgnored;

    /// <summary>What a folder holds, at any depth.</summary>
    [Flags]
    private enum Content
    {
        Nothing = 0,
        Unwanted = 1,
        Precious = 2,
    }

    /// <summary>Whether the scan must list the folder.</summary>
    public bool Enters(DiskEntry folder) => folder.Role switch
    {
        DiskRole.Unlisted => true,
        _ when !pathspec.MayMatchInside(folder.Path) => false,
        DiskRole.TrackedFolder => true,
        DiskRole.Repository => request.Repositories && takesFolders && folder.IsIgnored == wantsIgnored,
        _ when folder.IsIgnored => wantsIgnored && (takesFolders || startFolder.IsInside(folder.Path)),
        _ => takesFolders || wantsIgnored || startFolder.IsInside(folder.Path),
    };

    /// <summary>The files, and the folders that go whole, in order.</summary>
    public List<DiskEntry> Choose(DiskEntry top)
    {
        List<DiskEntry> chosen = [];
        Visit(top, chosen);

        // As in git, a folder that stands where a tracked file should be is a change to that file.
        chosen.RemoveAll(entry => entry.IsFolder && (!takesFolders || index.Find(entry.Path) >= 0));
        return chosen;
    }

    private Content Visit(DiskEntry entry, List<DiskEntry> chosen)
    {
        if (entry.Role == DiskRole.Unlisted || (entry.Role == DiskRole.Repository && !request.Repositories))
        {
            return Content.Nothing;
        }

        bool isNamed = pathspec.Matches(entry.Path, entry.IsFolder ? EntryMode.Tree : EntryMode.File);
        bool isUnwanted = isNamed && entry.IsIgnored == wantsIgnored;
        if (entry.Children is { } children && entry.Role != DiskRole.Repository)
        {
            int first = chosen.Count;
            var content = Content.Nothing;
            foreach (var child in children)
            {
                content |= Visit(child, chosen);
            }

            // A folder of nothing but ignored files counts as ignored itself.
            bool goesWhole = isNamed && entry.Role == DiskRole.Untracked
                && (content == Content.Unwanted || (content == Content.Nothing && isUnwanted));
            if (!goesWhole)
            {
                return content | Content.Precious;
            }

            chosen.RemoveRange(first, chosen.Count - first);
        }
        else if (!isUnwanted || entry.Role == DiskRole.TrackedFolder)
        {
            return Content.Precious;
        }

        chosen.Add(entry);
        return Content.Unwanted;
    }
}
