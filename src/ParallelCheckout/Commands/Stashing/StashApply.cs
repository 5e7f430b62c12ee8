using System.Globalization;
using ParallelCheckout.Checkout;
using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Commands.Switching;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Stashing;

/// <summary><c>stash apply</c>, <c>stash pop</c> and <c>stash branch</c>.</summary>
internal static class StashApply
{
    public static Route<CheckoutReport> Choose(Workspace workspace, UnstashRequest request)
    {
        var (id, name, isListed) = Find(workspace.Repository, request.Stash ?? "0");
        var stash = StashCommit.Read(workspace.Reader, id, name);
        var headTree = workspace.TreeOf(workspace.Repository.ReadHead().Commit);
        bool mayMerge = (request.NewBranch is null && headTree != stash.Base)
            || TrackedChanges.Staged(workspace, workspace.ReadIndex(), headTree).Length > 0;
        if (mayMerge && ObjectMerge.WhyGits(workspace.Repository) is { } oldGit)
        {
            return oldGit;
        }

        if (request.NewBranch is not null)
        {
            var asked = request with { RestoresIndex = true, Drops = isListed };
            return Switch.Choose(workspace, new() { NewBranch = request.NewBranch, Target = $"{stash.Parent}" })
                .Then(switched =>
                {
                    var report = Run(workspace, asked, stash, name);
                    report.Include(default, switched);
                    return report;
                });
        }

        return isListed || !request.Drops
            ? Route.Ours(() => Run(workspace, request, stash, name))
            : CheckoutException.Fatal($"'{name}' is not a stash reference, so it cannot be popped. Use 'stash apply'.");
    }

    private static CheckoutReport Run(Workspace workspace, UnstashRequest request, StashCommit stash, string name)
    {
        var (repository, feedback) = (workspace.Repository, workspace.Invocation.Feedback);
        using var operation = Operation.Begin(workspace, request.Drops ? "stash pop" : "stash apply");
        var index = operation.Index;
        Operation.RefuseConflicts(index);

        var head = repository.ReadHead();
        var headTree = workspace.TreeOf(head.Commit);
        var current = workspace.EditTree(headTree, TrackedChanges.Staged(workspace, index, headTree));
        var back = new StashEdits(workspace, new ObjectMerge(workspace), stash, current);
        bool restoresIndex = request.RestoresIndex ?? repository.Config.GetBool("stash.index") ?? false;
        var indexTree = restoresIndex ? back.MergeIndex() : default;
        var merged = back.Merge(stash.Files);
        var tracked = back.For(merged, indexTree, index);
        var untracked = UntrackedEdits.For(workspace, index, stash.Untracked, tracked);

        List<Step> steps = indexTree.IsNone || head.Commit.IsNone ? [] : [.. StashPush.ResetSteps(repository, head)];
        if (stash.Files != stash.Base)
        {
            steps.Add(MoveRef.FromCurrent(repository, "AUTO_MERGE", merged.Tree));
        }

        bool drops = request.Drops && merged.IsClean && untracked.Taken.Count == 0;
        if (drops)
        {
            steps.Add(new DropStash(stash.Id, DropStash.Copies(repository, stash.Id) - 1));
        }
        else if (!merged.IsClean)
        {
            steps.AddRange(Rerere.AfterConflict(repository, autoUpdate: null));
        }

        var edits = new Edits(EditSequence.Join(tracked, untracked.Edits), LocalChanges.Protect)
        {
            IsWholeTree = true,
            Verb = "merge"
        };
        var report = operation.Run(edits, steps);
        merged.Tell(feedback);
        MergeEdits.Advise(report, merged, feedback);
        if (restoresIndex && !merged.IsClean)
        {
            feedback.Alert("Index was not unstashed.");
        }

        untracked.WarnOfTaken(feedback, name);
        if (feedback.ShowsNotes)
        {
            string status = GitStatus.Text(repository, request.AtColourTerminal);
            feedback.Print(status.EndsWith('\n') ? status[..^1] : status);
        }

        if (request.Drops && !workspace.Invocation.DryRun)
        {
            feedback.Print(
                drops ? $"Dropped {name} ({stash.Id})" : "The stash entry is kept in case you need it again.",
                always: !drops);
        }

        report.Outcome = untracked.Taken.Count > 0 ? HistoryOutcome.Halted
            : merged.IsClean ? HistoryOutcome.Done
            : HistoryOutcome.Conflicted;
        return report;
    }

    private static (ObjectId Id, string Name, bool IsListed) Find(IRepository repository, string given)
    {
        string[] parts = given.Split('@', 2);
        bool isNumber = given.All(char.IsAsciiDigit);
        bool isListed = isNumber || parts[0] is "stash" or RefNames.Stash;
        string place = parts is [_, ['{', .. var inside, '}']] ? inside : given;
        string name = isNumber ? $"{RefNames.Stash}@{{{given}}}" : given;
        if (isListed && int.TryParse(place, NumberStyles.None, CultureInfo.InvariantCulture, out int position))
        {
            var stashes = StashList.Read(repository);
            return position < stashes.Count ? (stashes[position], name, true) : throw CheckoutException.Fatal(
                stashes.Count == 0 ? GitPhrases.NoStash : $"There is no {name}: the list has only {stashes.Count}.");
        }

        return (Revisions.Known(repository.Resolve(name), name), name, isListed);
    }
}
