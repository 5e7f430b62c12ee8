using ParallelCheckout.Index;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Commands.Merging;

/// <summary>A tree or a commit that takes part in a merge, and what conflict markers call it.</summary>
internal readonly record struct MergeSide(ObjectId Id, string Label);

/// <summary>What git's merge engine made of the sides. So far it exists only as objects.</summary>
/// <param name="Tree">What the files are to become, conflict markers included.</param>
/// <param name="Stages">The index entries of the conflicted paths, in index order.</param>
/// <param name="Messages">Git's lines, such as "CONFLICT (content): ...".</param>
internal sealed record MergeResult(ObjectId Tree, IndexEntry[] Stages, string[] Messages)
{
    /// <summary>Some conflicts, such as a folder that was renamed two ways, leave no stages.</summary>
    public bool IsClean { get; init; } = Stages.Length == 0;

    /// <summary>The tree or commit that was merged in; none when no merge was needed.</summary>
    public ObjectId Theirs { get; init; }

    public GitPath[] ConflictedPaths => [.. Stages.Select(entry => entry.Path).Distinct()];

    public static MergeResult Clean(ObjectId tree) => new(tree, [], []);

    public void Tell(Feedback feedback)
    {
        foreach (string message in Messages)
        {
            feedback.Print(message, always: !IsClean);
        }
    }
}
