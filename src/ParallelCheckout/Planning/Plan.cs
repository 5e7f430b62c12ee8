using ParallelCheckout.Index;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Planning;

/// <summary>A path whose index entries change. <paramref name="New"/> is its place in the new index, or -1.</summary>
internal readonly record struct IndexChange(GitPath Path, int New);

/// <summary>A path whose file may have to change.</summary>
/// <param name="Was">What should be on disk now: nothing for a path that is new, or was kept off the disk.</param>
/// <param name="Old">Its place in the old index, or -1.</param>
/// <param name="New">Its place in the new index, or -1.</param>
internal readonly record struct PathWork(GitPath Path, TreeItem Was, TreeItem Target, int Old, int New)
{
    /// <summary>No edit names the path; it only comes onto the disk or leaves it.</summary>
    public bool IsUnedited { get; init; }

    /// <inheritdoc cref="PathEdit.Saved"/>
    public SavedFile? Saved { get; init; }

    public bool Leaves => Was.Exists && !Target.Exists;
}

/// <summary>The new index, and the work that makes the files match it. All arrays are sorted by path.</summary>
internal sealed record Plan(
    GitIndex Before, Edits Edits, Placement Placement, IndexEntry[] Entries, IndexChange[] Changes, PathWork[] Work)
{
    /// <summary>The plan for the same edits, once more is known of some paths.</summary>
    public Plan With(List<PathFact> facts) =>
        facts.Count == 0 ? this : Planner.Make(Before, Edits, Placement.With(facts));

    public GitPath[] WorkPaths()
    {
        var paths = new GitPath[Work.Length];
        for (int i = 0; i < paths.Length; i++)
        {
            paths[i] = Work[i].Path;
        }

        return paths;
    }

    /// <summary>The entry that a path's file must match to count as unchanged.</summary>
    public IndexEntry Expected(in PathWork work) => work.Saved is { } saved
        ? new IndexEntry { Path = work.Path, Mode = saved.Item.Mode, Id = saved.Item.Id, Stat = saved.Stat }
        : Before.Entries[work.Old];
}
