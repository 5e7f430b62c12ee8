using ParallelCheckout.Checkout;
using ParallelCheckout.Commands.Cloning;
using ParallelCheckout.Conversion;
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
    private readonly MergeRequest merge;
    private readonly RebaseRequest rebase;

    private Pull(Invocation invocation, PullRequest request)
    {
        (this.invocation, this.request) = (invocation, request);
        repository = Repositories.Open(invocation);
        head = repository.ReadHead();
        fastForward = request.Merge.FastForward ?? ConfiguredFastForward();
        string? how = request.Rebase ?? (BranchSetting("rebase") is [.., var own] ? own : Config.Get("pull.rebase"));
        rebases = ParseRebase(how);
        var given = request.Merge.Options;
        var options = given with
        {
            Action = request.Action,
            Autostash = given.Autostash
                ?? Config.GetBool("pull.autoStash")
                ?? (rebases == true ? Config.GetBool("rebase.autoStash") ?? false : null),
        };
        merge = (request.Merge with { FastForward = fastForward, Options = options }).WithSettings(repository);

        // A pull's --no-verify is for the hooks of a merge.
        options = options with { SkipsVerification = false };
        rebase = new RebaseRequest { Options = options, IsInteractive = how is "interactive" or "i" };
    }

    private GitConfig Config => repository.Config;

    /// <summary>Whether branches that have diverged would be joined, and not refused.</summary>
    private bool MayJoin =>
        !head.Commit.IsNone && fastForward != FastForward.Only && (fastForward is not null || rebases is not null);

    public static Route<CheckoutReport> Choose(Invocation invocation, PullRequest request)
    {
        var pull = new Pull(invocation, request);
        return pull.WhyGits() ?? Route.Ours(pull.Run);
    }

    private bool? ParseRebase(string? value) => value switch
    {
        null => null,
        "interactive" or "i" => true,
        "merges" or "m" => fastForward == FastForward.Only ? true : throw Route.Gits($"A pull with rebase={value}"),
        _ => GitConfig.ParseBool(value)
            ?? throw CheckoutException.Fatal(
                $"'{value}' is no way to rebase; choose true, false, merges or interactive."),
    };

    /// <summary>After the fetch it is too late to hand over, so whatever it may turn out to need counts.</summary>
    private CheckoutException? WhyGits()
    {
        Attributes.RequireSupported(Config);
        if (request.Operands.Length > 2
            || (request.Operands is [_, var pattern] && pattern.Contains('*'))
            || (request.Operands.Length < 2 && BranchSetting("merge").Count > 1))
        {
            return Merge.Octopus();
        }

        // Such a fetch moves HEAD from under the files.
        if (request.Operands is [_, var refspec] && refspec.Split(':') is [_, var local]
            && head.Branch is { } branch && RefNames.Candidates(local).Contains(branch))
        {
            return Route.Gits("A pull that fetches into the current branch");
        }

        if (invocation.DryRun && (TrackingRef() is not { } fetched || repository.ReadRef(fetched).IsNone))
        {
            return Route.Gits("A dry run with no earlier fetch to go by");
        }

        return (MayJoin && rebases == true ? rebase.WhyGits(Config) : null)
            ?? (MayJoin || merge.Options.Autostash == true ? HistoryOptions.WhyGits(repository) : null);
    }

    private CheckoutReport Run()
    {
        RefuseEarly();
        var forkPoint = rebases == true && !head.Commit.IsNone && TrackingRef() is { } tracking
            ? RebaseRange.ForkPoint(repository, tracking, head.Commit)
            : default;
        Fetch();

        // Opened only now: the fetch may repack, and Windows cannot delete a pack that is mapped.
        using var workspace = new Workspace(invocation, repository);

        // A fetch changes refs, so a dry run goes by the last one.
        var target = MergeTarget.Find(workspace, invocation.DryRun ? TrackingRef() : FetchHead.Name);

        // Commits below the fork point were the upstream's, which has since rewritten them.
        var upstream = !MayJoin || rebases != true ? default
            : forkPoint.IsNone || repository.IsAncestor(forkPoint, target.Commit) ? target.Commit
            : forkPoint;
        return SubmodulePull.Around(workspace, upstream, () => Join(workspace, target, upstream).Run());
    }

    /// <param name="upstream">None unless the pull rebases.</param>
    private Route<CheckoutReport> Join(Workspace workspace, MergeTarget target, ObjectId upstream)
    {
        if (!upstream.IsNone && !repository.IsAncestor(head.Commit, target.Commit))
        {
            return Rebase.Choose(workspace, rebase with { Onto = $"{target.Commit}", Upstream = $"{upstream}" });
        }

        if (!head.Commit.IsNone && fastForward is null && rebases is null)
        {
            RefuseDivergence(target.Commit);
        }

        var how = head.Commit.IsNone ? new MergeRequest { FastForward = FastForward.Only }
            : upstream.IsNone ? merge
            : merge with { FastForward = FastForward.Only };
        return Merge.Choose(workspace, how, target, request.Action);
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
    private void RefuseEarly()
    {
        _ = new MessageRules(Config, request.Merge.Options.Cleanup ?? "default");
        Recovery.ThrowIfUnfinished(repository);
        bool needsCleanFiles = rebases == true && rebase.Options.Autostash != true;
        if (needsCleanFiles || GitInProgress.Command(repository) is not null)
        {
            using var workspace = new Workspace(invocation, repository);
            using var sequencer = new Sequencer(workspace, request.Action);
            var sequence = sequencer.Begin(rebase.Options);
            CleanState.RefuseConflicts(sequencer.Index, "Pulling");
            GitInProgress.RefuseMerge(repository);
            if (needsCleanFiles)
            {
                sequencer.RefuseLocalChanges(sequence, "pull with rebase", FailureKind.Fatal);
            }
        }
    }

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

        _ = FetchHead.ToMerge(repository) ?? throw CheckoutException.Refused(
            (head.Branch is null ? "You are not currently on a branch."
                : BranchSetting("merge") is [var name] && request.Operands is [] ? GitPhrases.NotFetched(name)
                : GitPhrases.NoTracking)
            + "\nName a remote and its branch, or set an upstream with 'git branch --set-upstream-to'.");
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
}
