using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Commands.History;

/// <summary>What becomes of a commit whose changes are there already.</summary>
internal enum Redundant
{
    Stop,
    Drop,
    Keep,
}

/// <summary>How a sequence merges and commits. Null leaves a choice to the command and the settings.</summary>
internal sealed record HistoryOptions
{
    /// <summary>One of the names in <see cref="GitInProgress"/>.</summary>
    public string Command { get; init; } = GitInProgress.Merge;

    /// <summary>What the reflogs call the command.</summary>
    public string Action { get => Reflog.Action ?? field ?? Command; init; }

    public string? Strategy { get; init; }

    public IReadOnlyList<string> StrategyOptions { get; init; } = [];

    public bool? RerereAutoUpdate { get; init; }

    public bool SignOff { get; init; }

    public bool? Sign { get; init; }

    /// <summary>Empty for the user's own key.</summary>
    public string Key { get; init; } = "";

    /// <summary>Whether an editor opens on a commit's message.</summary>
    public bool? Edit { get; init; }

    /// <summary>A value of commit.cleanup.</summary>
    public string? Cleanup { get; init; }

    /// <summary>Whether the changes of picks are only staged.</summary>
    public bool NoCommit { get; init; }

    /// <summary>The parent, counted from 1, that a merge commit is compared with.</summary>
    public int? Mainline { get; init; }

    /// <summary>Whether the message names the commit that was picked.</summary>
    public bool RecordsOrigin { get; init; }

    /// <summary>Whether a commit whose parent is HEAD is taken as it is.</summary>
    public bool FastForwards { get; init; }

    /// <summary>Whether a commit that never had changes is copied.</summary>
    public bool AllowsEmpty { get; init; }

    public Redundant? Redundant { get; init; }

    /// <summary>Whether a revert names its commit by short id, subject and date.</summary>
    public bool? UsesReference { get; init; }

    /// <summary>Whether an exec that fails is tried again by <c>--continue</c>.</summary>
    public bool? ReschedulesExec { get; init; }

    public bool? Autostash { get; init; }

    public bool? ShowsStat { get; init; }

    /// <summary>Whether the hooks that can refuse a merge or a rebase are passed over.</summary>
    public bool SkipsVerification { get; init; }

    /// <summary>Whether a rebase ends with a diffstat of what it changed.</summary>
    public bool IsVerbose { get; init; }

    public bool Quiet { get; init; }

    /// <summary>A person is at the terminal, so an editor opens where git's would.</summary>
    public bool AtTerminal { get; init; }

    /// <summary>Whether an editor or a command of the user's gets this process's own input and output.</summary>
    public bool SharesStreams { get; init; }

    public bool IsRebase => Command == GitInProgress.Rebase;

    public bool Reverts => Command == GitInProgress.Revert;

    /// <summary>For a command that may have to merge or to commit: null unless only git can.</summary>
    /// <param name="needsMergeTree">False where it is known that no merge will need git.</param>
    public static CheckoutException? WhyGits(IRepository repository, bool needsMergeTree = true) =>
        Commits.GitsEncoding(repository) is { } encoding ? Route.Gits($"The setting i18n.commitEncoding={encoding}")
        : needsMergeTree ? ObjectMerge.WhyGits(repository)
        : null;

    /// <summary>Null when commits are not to be signed.</summary>
    public string? SigningKey(GitConfig config) => Sign ?? config.GetBool("commit.gpgSign") ?? false ? Key : null;

    /// <summary>The strategy's name. "recursive" is an old name of the one that merge-tree has.</summary>
    public string RequireStrategy(GitConfig config) => (Strategy ?? config.Get("pull.twohead") ?? "ort") switch
    {
        var name when name is "ort" or "recursive" => name,
        var name when Strategy is null => throw Route.Gits($"The setting pull.twohead={name}"),
        var name =>
            throw CheckoutException.Usage($"The strategy '{name}' is not supported by pcheckout; use git for it."),
    };
}
