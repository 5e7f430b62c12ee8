using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;

namespace ParallelCheckout.WorkTree;

/// <summary>
/// In a sparse checkout, git takes the skip-worktree mark off every path that exists, so that changes to it show.
/// Listings tell: they cost one request a folder, and no file answers in them to another's name.
/// </summary>
internal sealed class PresentFiles(IWorkTree files)
{
    private readonly Dictionary<GitPath, Dictionary<GitPath, FileKind>> listings = [];

    /// <summary>The index as git reads it in a sparse checkout.</summary>
    public static GitIndex Unmarked(Workspace workspace, GitIndex index)
    {
        if (workspace.Repository.Config.GetBool("sparse.expectFilesOutsideOfPatterns") == true)
        {
            return index;
        }

        using var files = workspace.WorkTree.Fork();
        IndexEntry[] entries = [.. index.Entries];
        new PresentFiles(files).Unmark(entries);
        return index with { Entries = entries };
    }

    public void Unmark(Span<IndexEntry> entries)
    {
        while (!entries.IsEmpty)
        {
            int done = 1;
            if (entries[0].IsSkipped)
            {
                var (last, kind) = Follow(entries[0].Path);
                if (last != entries[0].Path)
                {
                    done = GitIndex.CountInside(entries, last);
                }
                else if (kind != FileKind.Missing)
                {
                    entries[0].Marks &= ~EntryMarks.SkipWorktree;
                }
            }

            entries = entries[Math.Max(done, 1)..];
        }
    }

    /// <summary>
    /// The path itself, or the first of its leading folders that is no folder on disk, and what is there.
    /// </summary>
    private (GitPath Path, FileKind Kind) Follow(GitPath path)
    {
        for (GitPath folder = default; ;)
        {
            if (!listings.TryGetValue(folder, out var listing))
            {
                listings[folder] = listing = [];
                files.List(folder).ForEach(item => listing[folder.Child(item.Name)] = item.Kind);
            }

            var next = path.StepFrom(folder);
            var kind = listing.GetValueOrDefault(next);
            if (next == path || kind != FileKind.Folder)
            {
                return (next, kind);
            }

            folder = next;
        }
    }
}
