using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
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
/// The invalid names that HEAD has and the index lacks, parted into those that git has dropped and those that were
/// meant to go. <see cref="GuardScripts.Commit"/> goes by the same rules.
/// </summary>
internal sealed class MissingEntries
{
    private readonly IRepository repository;
    private readonly GitIndex index;

    /// <param name="listed">The lines of the list.</param>
    public MissingEntries(Workspace workspace, GitIndex index, IEnumerable<Skip> listed, Intent intent = Intent.Unknown)
    {
        (repository, this.index) = (workspace.Repository, index);
        List<Skip> missing = [.. listed.Where(IsMissing).OrderBy(skip => skip.Path)];
        if (missing.Count == 0)
        {
            return;
        }

        using var reader = workspace.Objects.NewReader();
        var head = repository.ReadHead().Commit;
        var (from, to) = IncomingChange(head);
        var inHead = FilesOf(head);
        var inIncoming = FilesOf(to);
        var beforeIncoming = FilesOf(from);
        var unexplained = missing
            .Select(skip => (Skip: skip, Item: inHead.GetValueOrDefault(skip.Path)))
            .Where(file => file.Item.Exists && !IsDeletedByIncoming(file.Skip.Path, file.Item));

        // "git mv" takes the mark along, except into a sparse checkout's cone.
        var newNames = index.Entries
            .Where(entry => entry.IsSkipped || intent == Intent.Rename)
            .Where(entry => !inHead.ContainsKey(entry.Path) && !inIncoming.ContainsKey(entry.Path))
            .ToLookup(entry => entry.Id, entry => entry.Path);
        foreach (var sameContent in unexplained.GroupBy(file => file.Item.Id))
        {
            var candidates = newNames[sameContent.Key];
            if (sameContent.Count() <= candidates.Count())
            {
                Meant.AddRange(sameContent.Zip(candidates, (file, name) => Released(file.Skip, name)));
            }
            else if (intent == Intent.Remove)
            {
                Meant.AddRange(sameContent.Select(file => Released(file.Skip, default)));
            }
            else
            {
                Dropped.AddRange(sameContent.Select(file => (file.Skip, AfterIncoming(file.Skip.Path, file.Item))));
            }
        }

        Dropped.Sort((left, right) => left.Skip.Path.CompareTo(right.Skip.Path));

        bool IsDeletedByIncoming(GitPath path, TreeItem item) =>
            beforeIncoming.GetValueOrDefault(path).Id == item.Id && !inIncoming.ContainsKey(path);

        TreeItem AfterIncoming(GitPath path, TreeItem item) =>
            beforeIncoming.GetValueOrDefault(path) == item ? inIncoming[path] : item;

        Dictionary<GitPath, TreeItem> FilesOf(ObjectId commit) => commit.IsNone
            ? []
            : TreeDiff.List(workspace.Objects, reader.PeelToTree(commit), workspace.Pool)
                .ToDictionary(file => file.Path, file => file.New);
    }

    /// <summary>Sorted, with HEAD's item, or that of an unfinished merge or pick that alone changes it.</summary>
    public List<(Skip Skip, TreeItem Item)> Dropped { get; } = [];

    /// <summary>
    /// The lines that release those that the user renamed or removed. A new name stands as the holder.
    /// </summary>
    public List<Skip> Meant { get; } = [];

    private static Skip Released(Skip skip, GitPath newName) =>
        skip with { State = SkipState.Released, Holder = newName };

    private bool IsMissing(Skip skip) =>
        skip.Fault.IsInvalidName() && index.Find(skip.Path) < 0 && index.Find(skip.Holder) < 0;

    /// <summary>The two commits whose difference an unfinished merge, pick or revert brings in.</summary>
    private (ObjectId From, ObjectId To) IncomingChange(ObjectId head)
    {
        string gitDirectory = repository.Layout.GitDirectory;
        string? merging = TextFiles.Read(Path.Join(gitDirectory, "MERGE_HEAD"))?.Split('\n')[0];
        if (merging is not null && !head.IsNone && ObjectId.TryParse(merging.Trim(), out var side))
        {
            return (repository.MergeBases(head, side) is [var fork, ..] ? fork : default, side);
        }

        if (repository.ReadRef("CHERRY_PICK_HEAD") is { IsNone: false } picked)
        {
            return (ParentOf(picked), picked);
        }

        if (repository.ReadRef("REVERT_HEAD") is { IsNone: false } reverted)
        {
            return (reverted, ParentOf(reverted));
        }

        // This ref can outlast its rebase.
        return Directory.Exists(Path.Join(gitDirectory, "rebase-merge"))
            && repository.ReadRef("REBASE_HEAD") is { IsNone: false } rebased
                ? (ParentOf(rebased), rebased)
                : default;
    }

    private ObjectId ParentOf(ObjectId commit) => repository.Resolve($"{commit}^");
}
