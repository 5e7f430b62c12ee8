using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.SkippedPaths;

/// <summary>A file that <paramref name="Commit"/> deleted, as its parent had it.</summary>
internal sealed record Loss(GitPath Path, ObjectId Commit, TreeItem Item);

/// <summary>
/// Searches the commits that git made in this work tree for files that they lost.
/// Only the reflog tells these commits from one that deleted a path elsewhere, on purpose.
/// </summary>
internal sealed class LocalCommits(Workspace workspace)
{
    private const int ReflogDepth = 500;

    private readonly IRepository repository = workspace.Repository;
    private readonly ObjectId head = workspace.Repository.ReadHead().Commit;

    /// <summary>Newest first.</summary>
    private List<Commit> Commits => field ??= ReadReflog();

    /// <summary>
    /// The paths that HEAD lacks because a plain commit has deleted them since the last checkout. The guard releases
    /// one that is meant to go, so of a watched path this is the work of a client that runs no hooks.
    /// </summary>
    public static List<Loss> JustLost(Workspace workspace, IEnumerable<GitPath> watched)
    {
        var history = new LocalCommits(workspace);
        var inHead = new TreeFiles(workspace.Reader, history.head);
        var gone = watched.Where(path => CommitGuard.IsWanted(workspace.Repository) && !inHead[path].Exists);
        return [.. gone.Select(path => history.Deleting(path, onlyFresh: true)).OfType<Loss>()];
    }

    /// <summary>The commit of HEAD's history that deleted this path, if one was made here.</summary>
    public Loss? Deleting(GitPath path, bool onlyFresh = false) =>
        Commits.Find(commit => (commit.IsFresh || !onlyFresh) && Deletes(commit, path)) is { } found
        && TreeLookup.Find(workspace.Reader, found.Parent, path) is { Mode: not EntryMode.Tree } item
            ? new Loss(path, found.Id, item)
            : null;

    /// <summary>
    /// The files that HEAD lacks because a commit kept an invalid name and deleted what comes right after its folder.
    /// Nothing tells that from a deletion on purpose.
    /// </summary>
    public List<Loss> LostNeighbours(List<GitPath> invalidNames, GitIndex index)
    {
        SortedDictionary<GitPath, Loss> losses = [];
        foreach (var commit in invalidNames.Count == 0 ? [] : Commits)
        {
            var changes = workspace.CompareTrees(workspace.TreeOf(commit.Parent), workspace.TreeOf(commit.Id));
            var moved = changes.Where(change => !change.Old.Exists).Select(change => change.New.Id).ToHashSet();
            foreach (var change in changes)
            {
                var path = change.Path;
                if (!change.New.Exists
                    && !moved.Contains(change.Old.Id)
                    && invalidNames.Exists(name => Follows(path, name, commit, index) && Has(commit.Id, name))
                    && !Has(head, path)
                    && Deletes(commit, path))
                {
                    losses.TryAdd(path, new Loss(path, commit.Id, change.Old));
                }
            }
        }

        return [.. losses.Values];
    }

    private static bool MakesCommit(string message)
    {
        string action = message.Split(':')[0];
        return action.Split(' ')[0] is "commit" or "merge" or "pull" or "cherry-pick" or "revert" or "rebase" or "am"
            && action.Split(' ')[^1] is not ("(start)" or "(finish)" or "(abort)" or "(reset)" or "--abort")
            && !message.EndsWith(": fast-forward", StringComparison.OrdinalIgnoreCase);
    }

    /// <summary>A miscount passes through whole folders, and ends at the first file beside them.</summary>
    private bool Follows(GitPath path, GitPath invalidName, Commit commit, GitIndex index)
    {
        if (path.CompareTo(invalidName) <= 0 || path.IsInside(invalidName.Parent))
        {
            return false;
        }

        int first = index.Find(invalidName);
        for (int at = first < 0 ? ~first : first + 1; at < index.Entries.Length; at++)
        {
            var between = index.Entries[at].Path;
            if (between.CompareTo(path) >= 0)
            {
                break;
            }

            if (path.IsInside(between.Parent) && Has(commit.Id, between))
            {
                return false;
            }
        }

        return true;
    }

    private bool Has(ObjectId commit, GitPath path) => TreeLookup.Find(workspace.Reader, commit, path).Exists;

    private bool Deletes(Commit commit, GitPath path)
    {
        return !Has(commit.Id, path)
            && Has(commit.Parent, path)
            && !commit.Merged.Any(DeletedIt)
            && repository.IsAncestor(commit.Id, head);

        bool DeletedIt(ObjectId side) =>
            !Has(side, path) && repository.MergeBases(commit.Parent, side).Any(fork => Has(fork, path));
    }

    private List<Commit> ReadReflog()
    {
        List<Commit> found = [];
        bool hasLeft = false;
        if (head.IsNone || Programs.Find("git") is null)
        {
            return found;
        }

        string[] log = ["log", "-g", $"-{ReflogDepth}", "--no-show-signature", "--format=%H %P%x09%gs", "HEAD", "--"];
        foreach (string line in ChildProcess.Run(repository.Git(log)).Lines)
        {
            hasLeft |= line.Contains("\tcheckout: ", StringComparison.Ordinal);
            if (line.Split('\t', 2) is [var ids, var message]
                && MakesCommit(message)
                && ids.Split(' ', StringSplitOptions.RemoveEmptyEntries) is [var id, var parent, .. var merged])
            {
                var sides = Array.ConvertAll(merged, side => ObjectId.Parse(side));
                bool isFresh = !hasLeft && message.StartsWith("commit", StringComparison.Ordinal);
                found.Add(new Commit(ObjectId.Parse(id), ObjectId.Parse(parent), sides, isFresh));
            }
        }

        return found;
    }

    private sealed record Commit(ObjectId Id, ObjectId Parent, ObjectId[] Merged, bool IsFresh);
}
