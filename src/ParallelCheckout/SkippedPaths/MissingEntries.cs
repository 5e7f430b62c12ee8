using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.SkippedPaths;

/// <summary>What the user has just asked of git, where that is known.</summary>
internal enum Intent
{
    Unknown,
    Remove,
    Rename,
}

/// <summary>
/// The watched paths that the index lacks, although HEAD has them or they were staged, parted into those that were
/// dropped and those that were meant to go.
/// </summary>
internal sealed class MissingEntries
{
    /// <param name="listed">Some of <see cref="Watched"/>.</param>
    public MissingEntries(Workspace workspace, GitIndex index, IEnumerable<Skip> listed, Intent intent = Intent.Unknown)
    {
        var repository = workspace.Repository;
        var missing = Skip.Sorted(listed.Where(skip => IsMissing(index, skip)));
        if (missing.Count == 0)
        {
            return;
        }

        var (reader, head) = (workspace.Reader, repository.ReadHead().Commit);
        var (from, to) = IncomingChange(repository, reader, head);
        TreeFiles inHead = new(reader, head), inIncoming = new(reader, to), beforeIncoming = new(reader, from);
        var expected = missing.ConvertAll(skip => (Skip: skip, Item: Expected(skip)));
        var unexplained = expected.FindAll(file => file.Item.Exists);
        Meant.AddRange(expected
            .Where(file => !file.Item.Exists && (inHead[file.Skip.Path].Exists || intent == Intent.Remove))
            .Select(file => file.Skip.Released()));
        var contents = unexplained.Select(file => file.Item.Id).ToHashSet();

        // "git mv" takes the mark along, except into a sparse checkout's cone.
        var newNames = index.Entries
            .Where(entry => (entry.IsSkipped || intent == Intent.Rename) && contents.Contains(entry.Id))
            .Where(entry => !inHead[entry.Path].Exists && !inIncoming[entry.Path].Exists)
            .ToLookup(entry => entry.Id, entry => entry.Path);
        foreach (var sameContent in unexplained.GroupBy(file => file.Item.Id))
        {
            var candidates = newNames[sameContent.Key];
            if (sameContent.Count() <= candidates.Count())
            {
                Meant.AddRange(sameContent.Zip(candidates, (file, name) => file.Skip.Released(name)));
            }
            else if (intent == Intent.Remove)
            {
                Meant.AddRange(sameContent.Select(file => file.Skip.Released()));
            }
            else
            {
                Dropped.AddRange(sameContent);
            }
        }

        Dropped.Sort((left, right) => left.Skip.Path.CompareTo(right.Skip.Path));

        // What was staged against another HEAD is past, and "git gc" may have pruned what no index held.
        TreeItem Expected(Skip skip)
        {
            var ours = inHead[skip.Path];
            return skip.Staged is var (item, over) && over == ours.Id && IsAtHand(item) ? item
                : ours.Exists && ours == beforeIncoming[skip.Path] ? inIncoming[skip.Path]
                : ours;
        }

        bool IsAtHand(TreeItem item) =>
            item.Mode == EntryMode.Submodule
            || workspace.Objects.Fetcher is not null
            || workspace.Objects.Contains(item.Id);
    }

    /// <summary>Sorted, with what was staged; else with the item of an unfinished merge or pick, or HEAD's.</summary>
    public List<(Skip Skip, TreeItem Item)> Dropped { get; } = [];

    /// <summary>
    /// The lines that release those that the user renamed or removed. A new name stands as the holder.
    /// </summary>
    public List<Skip> Meant { get; } = [];

    /// <summary>
    /// The lines whose entries another program may drop, and a line for each winner that has lost its entry but not
    /// its file.
    /// </summary>
    public static List<Skip> Watched(Workspace workspace, GitIndex index, PathMap<Skip> list) =>
    [
        .. list.Values.Where(skip => skip.Fault.MayBeDropped()),
        .. MissingWinners(index, list).Where(winner => HasFile(workspace, winner)),
    ];

    /// <summary>
    /// The lines that release the winners whose file has gone with the entry. Without one, a later file of the loser's
    /// would pass for theirs.
    /// </summary>
    public static List<Skip> RemovedWinners(Workspace workspace, GitIndex index, PathMap<Skip> list)
    {
        var inHead = new TreeFiles(workspace.Reader, workspace.Repository.ReadHead().Commit);
        return [.. MissingWinners(index, list)
            .Where(winner => inHead[winner.Path].Exists && !HasFile(workspace, winner))
            .Select(winner => winner.Released())];
    }

    /// <summary>A winner's file is there, with whatever the user has done to it.</summary>
    public static PathEdit PutBack(Skip skip, TreeItem item) => new(
        skip.Path,
        item,
        skip.State == SkipState.Written && skip.Fault.IsCollision() ? EditScope.IndexOnly : EditScope.Both);

    private static IEnumerable<Skip> MissingWinners(GitIndex index, PathMap<Skip> list) => list.Values
        .Where(loser => loser.Fault.IsCollision() && index.Entries.IsSkipped(loser.Path))
        .Select(loser => new Skip(loser.Holder, loser.Fault, loser.Path, SkipState.Written))
        .Where(winner => !list.Contains(winner.Path) && index.Find(winner.Path) < 0)
        .DistinctBy(winner => winner.Path);

    private static bool HasFile(Workspace workspace, Skip winner) =>
        workspace.WorkTree.Stat(winner.Path).Kind is FileKind.File or FileKind.Link;

    private static bool IsMissing(GitIndex index, Skip skip) =>
        index.Find(skip.Path) < 0
        && (skip.State != SkipState.Released || (!skip.Holder.IsRoot && index.Find(skip.Holder) < 0));

    /// <summary>The two commits whose difference an unfinished merge, pick or revert brings in.</summary>
    private static (ObjectId, ObjectId) IncomingChange(IRepository repository, ObjectReader reader, ObjectId head)
    {
        string? merging = StateFiles.Read(repository, StateFiles.MergeHead)?.Split('\n')[0];
        if (merging is not null && !head.IsNone && ObjectId.TryParse(merging.Trim(), out var side))
        {
            return (repository.MergeBases(head, side) is [var fork, ..] ? fork : default, side);
        }

        if (repository.ReadRef(StateFiles.RevertHead) is { IsNone: false } reverted)
        {
            return (reverted, reader.FirstParent(reverted));
        }

        // The second ref can outlast its rebase.
        var picked = repository.ReadRef(StateFiles.PickHead) is { IsNone: false } pick ? pick
            : StateFiles.Exists(repository, StateFiles.RebaseFolder) ? repository.ReadRef(StateFiles.RebaseHead)
            : default;
        return picked.IsNone ? default : (reader.FirstParent(picked), picked);
    }
}
