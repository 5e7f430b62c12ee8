using ParallelCheckout.Checkout;
using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.Checkout.Submodules;
using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Switching;

/// <summary><c>switch</c>, and <c>checkout</c> without paths.</summary>
internal static class Switch
{
    public static Route<CheckoutReport> Choose(Workspace workspace, SwitchRequest request)
    {
        var repository = workspace.Repository;
        var head = repository.ReadHead();

        // A build agent deletes the lock of a cancelled job, and detaches HEAD before it resets. That changes no file.
        if (request is { Detach: true, Target: null, Force: false }
            && Transaction.HasJournal(repository)
            && !File.Exists(repository.Layout.IndexFile + ".lock"))
        {
            return Recovery.Unfinished(repository).LeftToGit();
        }

        if (!request.Force && head.Branch is null && !workspace.Objects.Contains(head.Commit))
        {
            return workspace.Objects.Missing(head.Commit).LeftToGit();
        }

        var named =
            request with { Target = request.Target is { } typed ? Revisions.WithLocalName(repository, typed) : null };
        var destination = Destination.Find(workspace, head, named);
        return request.Merges && ObjectMerge.WhyGits(repository) is { } oldGit
            ? oldGit
            : Route.Ours(() => Run(workspace, named, head, destination));
    }

    private static CheckoutReport Run(Workspace workspace, SwitchRequest request, Head head, Destination destination)
    {
        var repository = workspace.Repository;
        string description = $"switch to {request.NewBranch ?? request.Target ?? RefNames.Head}";
        using var operation =
            Operation.Begin(workspace, description, request.Force ? LocalChanges.Discard : LocalChanges.Protect);
        if (repository.ReadHead() is var now && now != head)
        {
            // The program whose lock was waited for has moved it.
            (head, destination) = (now, Destination.Find(workspace, now, request));
        }

        if (request.OnlyBranches)
        {
            GitInProgress.RefuseAny(repository);
        }

        Step[] steps = [.. Steps(repository, head, destination), .. SubmoduleUpdate.Wanted(workspace)];
        var stranded = head.Branch is null
            ? operation.Meanwhile(() => MayBeStranded(repository, head, destination))
            : null;
        bool keepsFiles = KeepsFiles(request, head, destination);
        using var carried = keepsFiles || request.Force ? null : new CarriedChanges(workspace);
        var report = keepsFiles ? operation.RunSteps(steps) : MoveFiles();
        new SwitchReport(workspace, request, head, destination).Give(carried, strands: stranded is { Result: true });
        return report;

        CheckoutReport MoveFiles()
        {
            var tree = destination.Content.IsNone ? repository.Format.EmptyTree : workspace.TreeOf(destination.Content);
            var origin = destination.Content.IsNone ? null : new ContentOrigin(request.Target, destination.Content);
            if (request.Force)
            {
                var forced = operation.OneWay(tree) with { ProtectsUntracked = request.ProtectsUntracked };
                return operation.Run(forced with { Origin = origin }, steps);
            }

            var oldTree = workspace.TreeOf(head.Commit);
            if (request.Merges)
            {
                return new MergingSwitch(workspace, operation, head, request).Run(oldTree, tree, origin, steps);
            }

            var edits = operation.TwoWay(oldTree, tree) with { Origin = origin };
            if (workspace.Invocation.Feedback.ShowsNotes)
            {
                carried!.LookMeanwhile(operation.Index, oldTree, edits);
            }

            return operation.Run(edits, steps);
        }
    }

    // As in git, naming the commit that is checked out already looks at neither the index nor the files.
    private static bool KeepsFiles(SwitchRequest request, Head head, Destination destination) =>
        StaysUnborn(head, destination)
        || (request is { Target: null, IsOrphan: false }
            && (request.OnlyBranches || request is { NewBranch: not null, ResetsBranch: false, Force: false }));

    private static bool StaysUnborn(Head head, Destination destination) =>
        head.Commit.IsNone && destination.Content.IsNone;

    private static List<Step> Steps(IRepository repository, Head head, Destination destination)
    {
        var steps = new List<Step>(destination.Setup);
        if (destination.Name is not null)
        {
            string message = Reflog.Action
                ?? "checkout: moving from "
                    + $"{(head.Branch is null ? head.Commit.ToString() : RefNames.Short(head.Branch))} "
                    + $"to {destination.Name}";
            steps.Add(new MoveHead(head, new Head(destination.Branch, destination.Commit), message));
        }

        if (!StaysUnborn(head, destination))
        {
            steps.AddRange(MergeState.End(repository));
            steps.Add(PostCheckout.OfBranch(repository, head.Commit, destination.Content));
        }

        return steps;
    }

    private static bool MayBeStranded(IRepository repository, Head head, Destination destination)
    {
        try
        {
            return repository.IsStranded(head.Commit, destination.Commit);
        }
        catch (Exception unknown) when (unknown is CheckoutException or IOException or UnauthorizedAccessException)
        {
            // A history that cannot be walked stops no switch in git, and a needless warning costs nothing.
            return true;
        }
    }
}
