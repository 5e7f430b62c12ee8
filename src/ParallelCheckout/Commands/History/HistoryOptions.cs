using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Commands.History;

/// <summary>How to merge and how to commit, for every history command. Null leaves a choice to the settings.</summary>
internal sealed record HistoryOptions
{
    public string? Strategy { get; init; }

    public IReadOnlyList<string> StrategyOptions { get; init; } = [];

    public bool? RerereAutoUpdate { get; init; }

    public bool? SignOff { get; init; }

    public bool? Sign { get; init; }

    /// <summary>Empty for the user's own key.</summary>
    public string Key { get; init; } = "";

    /// <summary>Whether an editor opens on a commit's message.</summary>
    public bool? Edit { get; init; }

    /// <summary>A value of commit.cleanup.</summary>
    public string? Cleanup { get; init; }

    /// <summary>A person is at the terminal, so an editor opens where git's would.</summary>
    public bool AtTerminal { get; init; }

    /// <summary>Whether an editor or a command of the user's gets this process's own input and output.</summary>
    public bool SharesStreams { get; init; }

    public bool Quiet { get; init; }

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

    /// <summary>For a command that may have to merge or to commit: null unless only git can.</summary>
    /// <param name="needsMergeTree">False where it is known that no merge will need git.</param>
    public static CheckoutException? WhyGits(IRepository repository, bool needsMergeTree = true) =>
        Commits.GitsEncoding(repository) is { } encoding ? Route.Gits($"The setting i18n.commitEncoding={encoding}")
        : needsMergeTree ? ObjectMerge.WhyGits(repository)
        : null;
}
