using ParallelCheckout.Checkout;
using ParallelCheckout.Checkout.Submodules;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Transport;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands;

/// <summary><c>pull --ff-only</c>: a fetch, then a fast-forward to what it marked for merging.</summary>
internal static class Pull
{
    /// <param name="options">Options for <c>git fetch</c>.</param>
    /// <param name="operands">Nothing, or a remote and any refspecs.</param>
    /// <param name="action">What the reflogs call it.</param>
    public static CheckoutReport Run(
        Invocation invocation, IReadOnlyList<TransportOption> options, string[] operands, string action)
    {
        var repository = Repositories.Open(invocation);
        Recovery.ThrowIfUnfinished(repository);
        GitInProgress.RefuseMerge(repository);
        var target = invocation.DryRun
            ? LastFetched(repository, operands)
            : Fetch(repository, options, operands, Reflog.Action ?? action, invocation);

        // Opened only now: the fetch may repack, and Windows cannot delete a pack that is mapped.
        using var workspace = new Workspace(invocation, repository);
        return FastForward.Run(
            workspace, target, action, SubmoduleUpdate.WantedByPull(workspace, Reflog.Action ?? action));
    }

    private static ObjectId Fetch(
        IRepository repository,
        IReadOnlyList<TransportOption> options,
        string[] operands,
        string action,
        Invocation invocation)
    {
        try
        {
            Downloads.Fetch(repository, options, operands, action, invocation);
        }
        catch (CheckoutException failure)
        {
            throw CheckoutException.Refused(failure.Message, failure);
        }

        return FetchHead.ToMerge(repository) is { IsNone: false } id ? id : throw NoUpstream();
    }

    /// <summary>A fetch changes refs, so a dry run goes by the last one.</summary>
    private static ObjectId LastFetched(IRepository repository, string[] operands)
    {
        var tracked = operands is [var remote, var name]
            ? Tracking.Named(repository, RefNames.Short(name)).Find(found => found.Remote == remote)
            : repository.ReadHead().Branch is { } branch ? Tracking.Upstream(repository.Config, RefNames.Short(branch))
            : null;
        return tracked is not null && repository.ReadRef(tracked.LocalRef) is { IsNone: false } id
            ? id
            : throw NoUpstream();
    }

    private static CheckoutException NoUpstream() =>
        CheckoutException.Refused(
            "There is no branch to pull. "
            + "Name a remote and its branch, or set an upstream with 'git branch --set-upstream-to'.");
}
