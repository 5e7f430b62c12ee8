using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.SkippedPaths;

/// <summary>
/// Takes the skipped list and the guard through one operation. The list grows before the index changes and shrinks
/// after, so that wherever the process dies, every mark of ours is on it.
/// </summary>
internal sealed class SkipListUpdate(Workspace workspace, Plan plan)
{
    private readonly IRepository repository = workspace.Repository;
    private PathMap<Skip> stored = plan.Placement.Listed;

    /// <summary>The lines that do not yet say what these entries have staged, put right.</summary>
    public static List<Skip> StagedNews(Workspace workspace, IEnumerable<Skip> lines, IndexEntry[] entries)
    {
        var inHead = new TreeFiles(workspace.Reader, workspace.Repository.ReadHead().Commit);
        List<Skip> news = [];
        foreach (var line in lines.Where(line => line.Fault.MayBeDropped()))
        {
            var old = inHead[line.Path];

            // Git can hold a colliding name, so a new one that leaves the index has been unstaged.
            bool isKept = old.Exists || !line.Fault.IsCollision();
            var now = entries.StagesAt(GitIndex.Find(entries, line.Path)) is [var entry, ..]
                ? line with
                {
                    State = line.State == SkipState.Released ? SkipState.Absent : line.State,
                    Holder = line.State == SkipState.Released ? default : line.Holder,
                    Staged = isKept && entry.Item() != old && entry.Stage == 0 ? new(entry.Item(), old.Id) : null,
                }
                : line with { Staged = isKept && line.Staged?.InHead == old.Id ? line.Staged : null };
            news.AddRange(now == line ? [] : [now]);
        }

        return news;
    }

    /// <summary>This comes before the journal, as <c>resume</c> reads the reasons in the list.</summary>
    public void Add(List<Skip> skips)
    {
        if (skips.Count > 0)
        {
            var lines = skips.Select(skip => skip with { Staged = stored.Get(skip.Path)?.Staged });
            Store(stored.Values.Concat(lines));
        }
    }

    /// <summary>Installs the guard if these skips need one. It is told of later, after the skips themselves.</summary>
    public void Guard(List<Skip> skips)
    {
        if (skips.Exists(skip => skip.Fault.MayBeDropped()) && CommitGuard.IsMissing(repository))
        {
            CommitGuard.Install(repository, feedback: null);
        }
    }

    /// <summary>
    /// Once the index and HEAD have changed: forgets the marks that are gone, and the guard with the last of them.
    /// </summary>
    public void Prune(List<Skip> skips, IndexEntry[] entries)
    {
        if (stored.Count == 0)
        {
            return;
        }

        var current = SkipList.Of(skips);
        var holders = skips.Select(skip => skip.Holder).ToHashSet();
        bool wasGuarded = NeedsGuard();
        var inHead = new TreeFiles(workspace.Reader, repository.ReadHead().Commit);
        List<Skip> kept =
            [.. stored.Values.Select(Settled).Where(skip => IsMarked(skip) || IsConflicted(skip) || IsDropped(skip))];
        Store(kept.Concat(StagedNews(workspace, kept, entries)));
        if (wasGuarded && !NeedsGuard())
        {
            CommitGuard.RemoveIfUnneeded(repository);
        }

        // What this operation has taken out of the index is a staged deletion, and no mistake of git's.
        Skip Settled(Skip skip) =>
            plan.Before.Find(skip.Path) >= 0 && GitIndex.Find(entries, skip.Path) < 0 ? skip.Released() : skip;

        bool IsMarked(Skip skip) => current.Contains(skip.Path) && entries.IsSkipped(skip.Path);

        // The stages of a conflict carry no mark, so only the list knows that they have no file.
        bool IsConflicted(Skip skip) => GitIndex.Find(entries, skip.Path) is >= 0 and var at && entries[at].Stage > 0;

        // An entry that git has dropped from the index needs the guard most of all. And a winner that was released
        // must not pass for dropped while its file holds the name.
        bool IsDropped(Skip skip) => skip.Fault.MayBeDropped()
            && GitIndex.Find(entries, skip.Path) < 0
            && (inHead[skip.Path].Exists || skip.Staged is { InHead.IsNone: true } || holders.Contains(skip.Path));
    }

    private bool NeedsGuard() => stored.Values.Any(skip => skip.Fault.MayBeDropped());

    private void Store(IEnumerable<Skip> lines)
    {
        var skips = SkipList.Of(lines);
        if (skips.Count != stored.Count || skips.Values.Any(skip => skip != stored.Get(skip.Path)))
        {
            SkipList.Write(repository.Layout.GitDirectory, Skip.Sorted(skips.Values), repository.Config.Writing);
            stored = skips;
        }
    }
}
