using ParallelCheckout.Checkout;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands;

/// <summary><c>merge --ff-only</c>.</summary>
internal static class FastForward
{
    /// <summary>A null <paramref name="revision"/> is the branch's upstream.</summary>
    public static CheckoutReport Merge(Workspace workspace, string? revision)
    {
        var repository = workspace.Repository;
        string name = revision == "-" ? "@{-1}" : revision ?? Upstream(repository);
        var target = repository.Resolve(Revisions.Expand(repository, name));
        if (target.IsNone)
        {
            throw new CheckoutException(FailureKind.Refused, Revisions.Unknown(name).Message);
        }

        // As a revision this is its first line, which may be any branch of the remote. A merge takes what
        // is marked for it.
        if (name == FetchHead.Name)
        {
            target = FetchHead.ToMerge(repository) is { IsNone: false } marked
                ? marked
                : Revisions.Known(repository.ReadHead().Commit, RefNames.Head);
            name = target.ToString();
        }

        return Run(workspace, target, $"merge {name}");
    }

    /// <summary>Moves to a commit or a tag of one. The reflog calls this <paramref name="action"/>.</summary>
    public static CheckoutReport Run(Workspace workspace, ObjectId target, string action, params Step[] further)
    {
        var repository = workspace.Repository;
        var feedback = workspace.Invocation.Feedback;
        using var operation = Operation.Begin(workspace, action);
        using var reader = workspace.Objects.NewReader();
        RefuseState(repository, operation);
        var head = repository.ReadHead();
        var (from, to) = (head.Commit, reader.PeelToCommit(target));
        IReadOnlyList<ObjectId> bases = from.IsNone || from == to ? [from] : repository.MergeBases(from, to);
        if (bases.Contains(to))
        {
            Step[] steps = [HardReset.RememberHead(repository, from), .. further];
            var unmoved = further.Length == 0 ? operation.RunSteps(steps) : operation.Run(Edits.Nothing, steps);
            feedback.Note("Already up to date.");
            return unmoved;
        }

        if (!bases.Contains(from))
        {
            throw CheckoutException.Fatal(
                $"HEAD has commits that {Revisions.Abbreviate(workspace, to)} lacks, so this is no fast-forward. "
                + "Use 'git merge' or 'git rebase'.");
        }

        string why = from.IsNone ? "initial pull" : $"{Reflog.Action ?? action}: Fast-forward";
        Step[] afterwards = from.IsNone ? [] : [new RunHook("post-merge", "0") { ReflogAction = action }, .. further];
        var report = operation.Run(
            operation.TwoWay(Revisions.TreeOf(reader, from), reader.PeelToTree(to)),
            [.. HardReset.MoveHead(repository, head, to, why), .. afterwards]);
        feedback.Note($"Fast-forwarded to {Revisions.Describe(workspace, to)}");

        // This hook cannot fail a merge.
        report.HookExitCode = 0;
        return report;
    }

    private static string Upstream(IRepository repository) =>
        repository.ReadHead().Branch is { } branch && repository.Config.GetBool("merge.defaultToUpstream") != false
            && Tracking.Upstream(repository.Config, RefNames.Short(branch)) is { } upstream
            ? upstream.LocalRef
            : throw CheckoutException.Fatal(
                "There is no upstream to merge. Name a revision, or set one with 'git branch --set-upstream-to'.");

    private static void RefuseState(IRepository repository, Operation operation)
    {
        GitInProgress.RefuseMerge(repository);
        if (operation.Index.HasUnmerged)
        {
            throw CheckoutException.Fatal(
                "The index has unresolved conflicts. Resolve them and 'git add' the files first.");
        }

        if (repository.Config.GetBool("merge.verifySignatures") == true)
        {
            throw CheckoutException.Fatal(
                "merge.verifySignatures is set, and pcheckout checks no signatures. Use git for this.");
        }
    }
}
