using ParallelCheckout.Checkout;
using ParallelCheckout.Commands.Cloning;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Transport;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary>The arguments of <c>pull</c>. Null leaves a choice to the settings.</summary>
internal sealed record PullRequest
{
    /// <summary>Nothing, or a remote and a refspec.</summary>
    public string[] Operands { get; init; } = [];

    public IReadOnlyList<TransportOption> FetchOptions { get; init; } = [];

    /// <summary>A value of pull.rebase.</summary>
    public string? Rebase { get; init; }

    /// <summary>How to merge. A rebase takes from it what applies.</summary>
    public MergeRequest Merge { get; init; } = new();

    /// <summary>What the reflogs call the command: git's quote it as it was typed.</summary>
    public string Action { get; init; } = "pull";
}

/// <summary><c>pull</c>: a fetch, then a merge of what it marked for merging, or a rebase onto that.</summary>
internal sealed class Pull
{
    private readonly Invocation invocation;
    private readonly IRepository repository;
    private readonly PullRequest request;
    private readonly Head head;

    /// <summary>Null when neither the command nor the settings say how to join branches that have diverged.</summary>
    private readonly bool? rebases;
    private readonly FastForward? fastForward;
    private readonly bool? autostash;

    private Pull(Invocation invocation, PullRequest request)
    {
        (this.invocation, this.request) = (invocation, request);
        repository = Repositories.Open(invocation);
        head = repository.ReadHead();
        fastForward = request.Merge.FastForward ?? ConfiguredFastForward();
        rebases = ParseRebase(
            request.Rebase ?? (BranchSetting("rebase") is [.., var own] ? own : Config.Get("pull.rebase")));
        autostash = request.Merge.Autostash ?? Config.GetBool("pull.autoStash");
        autostash ??= rebases == true ? Config.GetBool("rebase.autoStash") ?? false : null;
    }

    private GitConfig Config => repository.Config;

    public static HistoryResult Run(Invocation invocation, PullRequest request) => new Pull(invocation, request).Run();

    private bool? ParseRebase(string? value) => value switch
    {
        null => null,
        "merges" or "m" or "interactive" or "i" =>
            fastForward == FastForward.Only ? true : throw GitsOwn.Form($"A pull with rebase={value}"),
        _ => GitConfig.ParseBool(value)
            ?? throw CheckoutException.Fatal(
                $"'{value}' is no way to rebase; choose true, false, merges or interactive."),
    };

    private static CheckoutException NoUpstream() => CheckoutException.Refused(
        "There is no branch to pull. "
        + "Name a remote and its branch, or set an upstream with 'git branch --set-upstream-to'.");

    private HistoryResult Run()
    {
        var merge = (request.Merge with { FastForward = fastForward, Autostash = autostash }).WithSettings(repository);
        var rebase = new RebaseRequest
        {
            Options = request.Merge.Options,
            Autostash = autostash,
            ShowsStat = request.Merge.ShowsStat
        };
        RefuseEarly(rebase);
        var forkPoint = rebases == true && !head.Commit.IsNone && TrackingRef() is { } tracking
            ? RebaseRange.ForkPoint(repository, tracking, head.Commit)
            : default;
        Fetch();

        // Opened only now: the fetch may repack, and Windows cannot delete a pack that is mapped.
        using var workspace = new Workspace(invocation, repository);
        using var reader = workspace.Objects.NewReader();
        var target = MergeTarget.Find(repository, reader, invocation.DryRun ? LastFetched() : FetchHead.Name);

        // Commits below the fork point were the upstream's, which has since rewritten them.
        var upstream = head.Commit.IsNone || fastForward == FastForward.Only || rebases != true ? default
            : forkPoint.IsNone || repository.IsAncestor(forkPoint, target.Commit) ? target.Commit
            : forkPoint;
        HistoryResult? result = null;
        SubmodulePull.Around(workspace, upstream, () => (result = Join()).ToReport());
        return result!;

        HistoryResult Join()
        {
            if (head.Commit.IsNone)
            {
                merge = new MergeRequest { FastForward = FastForward.Only };
            }
            else if (!upstream.IsNone)
            {
                if (!repository.IsAncestor(head.Commit, target.Commit))
                {
                    rebase = rebase with { Onto = target.Commit.ToString(), Upstream = upstream.ToString() };
                    return Rebase.Run(workspace, rebase, request.Action, []);
                }

                merge = merge with { FastForward = FastForward.Only };
            }
            else if (fastForward is null && rebases is null)
            {
                RefuseDivergence(target.Commit);
            }

            return Merge.Run(workspace, merge, target, request.Action, []);
        }
    }

    private IReadOnlyList<string> BranchSetting(string name) =>
        head.Branch is null ? [] : Config.GetAll($"branch.{RefNames.Short(head.Branch)}.{name}");

    private FastForward? ConfiguredFastForward()
    {
        if (Config.Get("pull.ff") is not { } value)
        {
            return null;
        }

        var configured = MergeRequest.ParseFastForward(value)
            ?? throw CheckoutException.Fatal($"pull.ff is set to '{value}'; set it to true, false or only.");

        // --rebase or --no-rebase on the command line overrules "only".
        return configured == FastForward.Only && request.Rebase is not null ? FastForward.Allowed : configured;
    }

    /// <summary>Whatever can be known before the fetch stops the pull before it.</summary>
    private void RefuseEarly(RebaseRequest rebase)
    {
        if (request.Operands.Length > 2 || (request.Operands.Length < 2 && BranchSetting("merge").Count > 1))
        {
            throw Merge.Octopus();
        }

        // Such a fetch moves HEAD from under the files.
        if (request.Operands is [_, var refspec] && refspec.Split(':') is [_, var local] && MayBeCurrentBranch(local))
        {
            throw GitsOwn.Form("A pull that fetches into the current branch");
        }

        if (request.Merge.Options.Cleanup is { } cleanup)
        {
            _ = new MessageRules(Config, cleanup);
        }

        Recovery.ThrowIfUnfinished(repository);
        GitInProgress.RefuseMerge(repository);
        if (rebases == true && fastForward != FastForward.Only)
        {
            rebase.RefuseGitsOwn(Config);
        }

        if (rebases == true && autostash != true)
        {
            using var workspace = new Workspace(invocation, repository);
            using var pending = new PendingCheckout(workspace, request.Action);
            pending.RefuseLocalChanges("pull with rebase", FailureKind.Fatal);
        }
    }

    private bool MayBeCurrentBranch(string name) =>
        name.Contains('*') || (head.Branch is { } branch && RefNames.Candidates(name).Contains(branch));

    private void RefuseDivergence(ObjectId fetched)
    {
        var bases = repository.MergeBases(head.Commit, fetched);
        if (!bases.Contains(head.Commit) && !bases.Contains(fetched))
        {
            throw CheckoutException.Fatal(
                "Need to specify how to reconcile divergent branches.\n"
                + "Pull with --rebase, or with --no-rebase to merge. "
                + "Setting pull.rebase to true or false decides it for good.");
        }
    }

    private void Fetch()
    {
        if (invocation.DryRun)
        {
            return;
        }

        try
        {
            new UnheldRefs(repository, invocation).Fetch(
                request.FetchOptions, request.Operands, Reflog.Action ?? request.Action);
        }
        catch (CheckoutException failure)
        {
            throw CheckoutException.Refused(failure.Message, failure);
        }

        _ = FetchHead.ToMerge(repository) ?? throw NoUpstream();
    }

    /// <summary>The ref here that follows the branch being pulled, if there is one.</summary>
    private string? TrackingRef()
    {
        if (request.Operands is [var remote, var refspec])
        {
            string branch = RefNames.Short(refspec.TrimStart('+').Split(':')[0]);
            return remote == "."
                ? RefNames.Heads + branch
                : Tracking.Named(repository, branch).Find(found => found.Remote == remote)?.LocalRef;
        }

        var upstream = head.Branch is null ? null : Tracking.Upstream(Config, RefNames.Short(head.Branch));
        return request.Operands is [var named] && named != upstream?.Remote ? null : upstream?.LocalRef;
    }

    /// <summary>A fetch changes refs, so a dry run goes by the last one.</summary>
    private string LastFetched() =>
        TrackingRef() is { } name && !repository.ReadRef(name).IsNone
            ? name
            : throw GitsOwn.Form("A dry run with no earlier fetch to go by");
}
