using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Commands.History;

/// <summary>The arguments of <c>rebase</c>. Null leaves a choice to the settings.</summary>
internal sealed record RebaseRequest
{
    /// <summary>The commits that it holds are not copied. Null for the branch's own upstream.</summary>
    public string? Upstream { get; init; }

    /// <summary>What to rebase, and to switch to; null for HEAD.</summary>
    public string? Branch { get; init; }

    /// <summary>Where the copies go; null for the upstream.</summary>
    public string? Onto { get; init; }

    /// <summary>The copies go where the branch forked from the upstream.</summary>
    public bool KeepsBase { get; init; }

    /// <summary>Whether commits that the upstream once held, by its reflog, count as the upstream's.</summary>
    public bool? UsesForkPoint { get; init; }

    /// <summary>Copies even commits that could stay as they are.</summary>
    public bool Forces { get; init; }

    /// <summary>Whether a commit is tried although the upstream has one with the same patch.</summary>
    public bool? ReappliesCherryPicks { get; init; }

    /// <summary>Whether a commit that never had changes is copied.</summary>
    public bool KeepsEmpty { get; init; } = true;

    public Redundant Redundant { get; init; } = Redundant.Drop;

    /// <summary>A value of rebase.backend.</summary>
    public string? Backend { get; init; }

    public bool? Autostash { get; init; }

    public bool? ShowsStat { get; init; }

    /// <summary>Whether the pre-rebase hook is passed over.</summary>
    public bool SkipsVerification { get; init; }

    public HistoryOptions Options { get; init; } = new();

    public void RefuseGitsOwn(GitConfig config)
    {
        Options.RequireStrategy(config);
        if ((Backend ?? config.Get("rebase.backend")) is not (null or "merge") and var backend)
        {
            throw GitsOwn.Setting($"rebase.backend={backend}");
        }

        foreach (string key in new[] { "rebase.rebaseMerges", "rebase.updateRefs" })
        {
            if (config.Get(key) is { } value && GitConfig.ParseBool(value) != false)
            {
                throw GitsOwn.Setting(key);
            }
        }
    }
}
