using ParallelCheckout.Index;
using ParallelCheckout.Planning;

namespace ParallelCheckout.Commands.Merging;

/// <summary>Brings a merge's conflicts into the index and the work tree.</summary>
internal static class MergeEdits
{
    /// <param name="edits">They lead from <paramref name="index"/> to the tree of <paramref name="merged"/>.</param>
    public static Edits WithConflicts(Edits edits, MergeResult merged, GitIndex index)
    {
        if (merged.Stages.Length == 0)
        {
            return edits;
        }

        var conflicts = merged.Stages.GroupBy(entry => entry.Path)
            .ToDictionary(stages => stages.Key, stages => stages.ToArray());
        List<PathEdit> paths = new(edits.Paths.Length + conflicts.Count);
        foreach (var edit in edits.Paths)
        {
            paths.Add(conflicts.Remove(edit.Path, out var stages) ? edit with { Entries = stages } : edit);
        }

        // The other files keep our side, with any local changes. One that a sparse checkout hid has to appear.
        foreach (var (path, stages) in conflicts)
        {
            var ours = index.Entries.At(path);
            paths.Add(new PathEdit(path, ours.Item(), ours.IsSkipped ? EditScope.Both : EditScope.IndexOnly)
            {
                Entries = stages
            });
        }

        paths.Sort(static (left, right) => left.Path.CompareTo(right.Path));
        return edits with { Paths = [.. paths] };
    }

    /// <summary>
    /// A conflict in a path that the volume cannot hold has no file to edit, so it needs another cure.
    /// </summary>
    public static void Advise(CheckoutReport report, MergeResult merged, Feedback feedback)
    {
        var skipped = report.Skipped.Select(path => path.Path).ToHashSet();
        var fileless = Array.FindAll(merged.ConflictedPaths, path => skipped.Contains(path.ToText()));
        if (fileless.Length > 0)
        {
            feedback.Warn(
                "these paths have conflicts, but no file here, because the volume cannot hold their names:\n"
                + string.Concat(fileless.Select(path => $"\t{path}\n"))
                + "To resolve one, run 'pcheckout edit PATH'. "
                + "To keep our side, run 'pcheckout restore --staged --worktree --source=HEAD -- PATH'; "
                + $"for theirs, give --source={merged.Theirs}. "
                + "Do this before 'git add -A', which takes such a path for deleted or for its namesake.");
        }
    }
}
