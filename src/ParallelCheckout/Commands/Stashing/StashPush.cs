using ParallelCheckout.Checkout;
using ParallelCheckout.Index;
using ParallelCheckout.Patterns;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Stashing;

/// <summary><c>stash push</c>.</summary>
internal static class StashPush
{
    public static CheckoutReport Run(Workspace workspace, StashRequest request)
    {
        var repository = workspace.Repository;
        var pathspec = Pathspec.Parse(request.Pathspecs, repository.Layout.Prefix, repository.Layout.WorkTree);
        using var operation = Operation.Begin(workspace, "stash");
        var (index, head) = (operation.Index, repository.ReadHead());
        bool takesUntracked = request.Untracked != UntrackedFiles.None;
        bool[] hits = Hits(index, pathspec, request.Pathspecs.Count);
        if (!takesUntracked)
        {
            RefuseUnmatched(request, hits, "Did you forget to 'git add'?");
        }

        Operation.RefuseConflicts(index);
        if (head.Commit.IsNone)
        {
            throw CheckoutException.Refused(
                "You do not have the initial commit yet, and a stash is made on top of one.");
        }

        var untracked = UntrackedWork.Find(workspace, index, pathspec, hits, request.Untracked);
        var untrackedPaths = takesUntracked ? untracked.Files.Select(file => file.Path) : null;
        var work = new LocalWork(workspace, index, head.Commit, pathspec.IsEmpty ? null : pathspec, untrackedPaths);
        if (!work.HasTrackedChanges && untracked.IsEmpty)
        {
            return End(workspace, operation.RunSteps([]), HistoryOutcome.UpToDate, GitPhrases.NothingToStash);
        }

        RefuseUnmatched(request, hits, "Check the spelling.");
        var trees = work.WriteTrees();
        if (request.OnlyStaged && trees.Index == trees.Base)
        {
            throw CheckoutException.Refused("No staged changes. 'git add' stages some.");
        }

        var removal = request.OnlyStaged
            ? work.StagedRemoval(trees.Index, request.KeepsIndex)
            : work.Removal(request.KeepsIndex);
        var (stash, message) =
            (request.OnlyStaged ? trees with { Files = trees.Index } : trees).Write(workspace, head, request.Message);
        List<Step> steps = [.. PushStash.For(repository, stash.Id, message)];
        if (pathspec.IsEmpty && request is not { OnlyStaged: true, KeepsIndex: true })
        {
            steps.AddRange(ResetSteps(repository, head));
        }

        // Git keeps the index by a checkout of paths, so that hook runs.
        if (request is { KeepsIndex: true, OnlyStaged: false } && stash.Index != repository.Format.EmptyTree)
        {
            steps.Add(PostCheckout.OfPaths(repository, head.Commit));
        }

        var edits = new Edits(removal, LocalChanges.Protect) { IsWholeTree = pathspec.IsEmpty };
        var report = operation.Run(edits, steps);
        if (pathspec.IsEmpty && !workspace.Invocation.DryRun)
        {
            untracked.RemoveEmptyFolders(workspace, edits);
        }

        untracked.WarnOfUnfit(workspace.Invocation.Feedback);
        return End(workspace, report, HistoryOutcome.Done, $"{GitPhrases.StashSaved} {message}");
    }

    /// <summary>Git's stash runs a reset, which shows in the reflog and ends a merge.</summary>
    public static Step[] ResetSteps(IRepository repository, Head head) =>
        [.. Reset.Steps(repository, head, head.Commit), .. MergeState.End(repository)];

    private static CheckoutReport End(Workspace workspace, CheckoutReport report, HistoryOutcome outcome, string line)
    {
        workspace.Invocation.Feedback.Print(line);
        report.Outcome = outcome;
        return report;
    }

    private static bool[] Hits(GitIndex index, Pathspec pathspec, int count)
    {
        bool[] hits = new bool[count];
        for (int i = 0; i < index.Entries.Length && hits.Contains(false); i++)
        {
            pathspec.Matches(index.Entries[i].Path, hits, index.Entries[i].Mode);
        }

        return hits;
    }

    private static void RefuseUnmatched(StashRequest request, bool[] hits, string cure)
    {
        if (Array.IndexOf(hits, false) is >= 0 and int at)
        {
            throw CheckoutException.Refused(
                $"{GitPhrases.NoSuchPath(GitPath.From(request.Pathspecs[at]).ToString())}. {cure}");
        }
    }
}
