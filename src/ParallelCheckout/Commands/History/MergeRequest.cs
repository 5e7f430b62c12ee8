using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Commands.History;

internal enum FastForward
{
    Allowed,
    Never,
    Only,
}

/// <summary>The arguments of <c>merge</c>. Null leaves a choice to the settings.</summary>
internal sealed record MergeRequest
{
    /// <summary>How many commits <c>--log</c> lists when it is given no number.</summary>
    public const int UsualLogLength = 20;

    /// <summary>None for the branch's upstream. Of several, all but one must add nothing.</summary>
    public string[] Revisions { get; init; } = [];

    public HistoryOptions Options { get; init; } = new();

    public FastForward? FastForward { get; init; }

    public bool? Squash { get; init; }

    public bool? Commit { get; init; }

    public string? Message { get; init; }

    /// <summary>How many of the merged commits the message lists.</summary>
    public int? LogLength { get; init; }

    /// <summary>What the message calls the current branch.</summary>
    public string? IntoName { get; init; }

    public bool AllowsUnrelatedHistories { get; init; }

    /// <summary>Whether merge.verifySignatures is overruled.</summary>
    public bool SkipsSignatures { get; init; }

    /// <summary>Fills in what the settings decide, and refuses those that stay git's.</summary>
    public MergeRequest WithSettings(IRepository repository)
    {
        var config = repository.Config;
        if (!SkipsSignatures && config.GetBool("merge.verifySignatures") == true)
        {
            throw Route.Gits("The setting merge.verifySignatures");
        }

        // What is set first stays, so the branch's last word comes first.
        string key = $"branch.{RefNames.Short(repository.ReadHead().Branch ?? RefNames.Head)}.mergeOptions";
        string[] words = (config.Get(key) ?? "").Split(MessageRules.Blanks, StringSplitOptions.RemoveEmptyEntries);
        var request = Enumerable.Reverse(words).Aggregate(this, (earlier, word) => earlier.WithDefault(word, key));
        var options = request.Options;
        return request with
        {
            FastForward = request.FastForward
                ?? ParseFastForward(config.Get("merge.ff"))
                ?? History.FastForward.Allowed,
            Options = options with
            {
                Strategy = options.RequireStrategy(config),
                Autostash = options.Autostash ?? config.GetBool("merge.autoStash"),
                ShowsStat = options.ShowsStat
                    ?? GitConfig.ParseBool(config.Get("merge.stat") ?? config.Get("merge.diffstat") ?? "true"),
            },
        };
    }

    /// <summary>Reads a value of merge.ff or pull.ff; null for one that git does not know either.</summary>
    public static FastForward? ParseFastForward(string? value) => value switch
    {
        null => null,
        "only" => History.FastForward.Only,
        _ when GitConfig.ParseBool(value) is { } allowed =>
            allowed ? History.FastForward.Allowed : History.FastForward.Never,
        _ => null,
    };

    private MergeRequest WithDefault(string flag, string key) => flag switch
    {
        "--ff" => this with { FastForward = FastForward ?? History.FastForward.Allowed },
        "--no-ff" => this with { FastForward = FastForward ?? History.FastForward.Never },
        "--ff-only" => this with { FastForward = FastForward ?? History.FastForward.Only },
        "--squash" or "--no-squash" => this with { Squash = Squash ?? flag == "--squash" },
        "--commit" or "--no-commit" => this with { Commit = Commit ?? flag == "--commit" },
        "--stat" or "--no-stat" or "-n" =>
            this with { Options = Options with { ShowsStat = Options.ShowsStat ?? flag == "--stat" } },
        "--log" or "--no-log" => this with { LogLength = LogLength ?? (flag == "--log" ? UsualLogLength : 0) },
        "--edit" or "--no-edit" => this with { Options = Options with { Edit = Options.Edit ?? flag == "--edit" } },
        _ => throw Route.Gits($"'{flag}' in {key}"),
    };
}
