using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands;

/// <summary><c>--merge</c> with paths: conflicts get their markers again, and resolved ones their stages.</summary>
internal static class ConflictRestore
{
    /// <param name="plan">Gains hits. Of its unmerged paths, only those that have no two files to merge stay.</param>
    public static PathEdit[] Edits(
        Workspace workspace, GitIndex index, Pathspec pathspec, PathspecEdits plan, PathRules rules)
    {
        var open = index.Unmerged.GroupBy(entry => entry.Path).Select(stages => stages.ToArray());
        var resolved = index.Resolved.Select(conflict => conflict.Stages).Where(stages => stages.Length > 0);
        var selected = open.UnionBy(resolved, stages => stages[0].Path)
            .Where(stages => pathspec.Matches(stages[0].Path, plan.Hits))
            .OrderBy(stages => stages[0].Path)
            .ToLookup(stages => stages is [.., { Stage: 2 }, { Stage: 3 }]
                && Array.TrueForAll(stages, entry => entry.Mode != EntryMode.Submodule));
        plan.Unmerged.Clear();
        plan.Unmerged.AddRange(selected[false].Select(stages => stages[0].Path));

        // Git merges only the contents here, and not with the algorithm that it has for trees.
        string[] options = ["diff-algorithm=myers"];
        var merged = new ObjectMerge(workspace) { ConflictStyle = rules.ConflictStyle, StrategyOptions = options }
            .Trees(Side(1, "base"), Side(2, "ours"), Side(3, "theirs"));
        var files = workspace.ListTree(merged.Tree);
        return
        [
            .. selected[true].Zip(files, (stages, file) =>
                new PathEdit(file.Path, file.New with { Mode = stages[^2].Mode }) { Entries = stages })
        ];

        MergeSide Side(int stage, string label)
        {
            var leaves = selected[true].SelectMany(stages => stages).Where(entry => entry.Stage == stage)
                .Select(entry => new TreeChange { Path = entry.Path, New = new TreeItem(EntryMode.File, entry.Id) });
            return new(workspace.EditTree(default, [.. leaves]), label);
        }
    }
}
