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

    /// <summary>Whether the user edits the list of instructions first.</summary>
    public bool IsInteractive { get; init; }

    /// <summary>Whether a commit such as "fixup! Subject" is squashed into the one that it names.</summary>
    public bool? Autosquash { get; init; }

    /// <summary>Whether other branches move with the commits that they are at.</summary>
    public bool? UpdatesRefs { get; init; }

    /// <summary>Shell commands to run after each commit.</summary>
    public IReadOnlyList<string> Commands { get; init; } = [];

    /// <summary>Whether rebase.rebaseMerges is overruled.</summary>
    public bool FlattensMerges { get; init; }

    /// <summary>Whether rebase.backend is overruled.</summary>
    public bool Merges { get; init; }

    public HistoryOptions Options { get; init; } = new();

    /// <summary>Whether the list is followed even if the branch stands on its new base already.</summary>
    public bool HasScript => IsInteractive || Autosquash == true || Commands.Count > 0;

    /// <summary>Null unless a setting asks for what only git does.</summary>
    public CheckoutException? WhyGits(GitConfig config)
    {
        Options.RequireStrategy(config);
        bool merges = Merges || HasScript || UpdatesRefs == true;
        if (!merges && config.Get("rebase.backend") is not (null or "merge") and var backend)
        {
            return Route.Gits($"The setting rebase.backend={backend}");
        }

        return !FlattensMerges && config.Get("rebase.rebaseMerges") is { } value && GitConfig.ParseBool(value) != false
            ? Route.Gits("The setting rebase.rebaseMerges")
            : null;
    }
}
