namespace ParallelCheckout.Commands.Stashing;

/// <summary>Which untracked files a stash takes.</summary>
internal enum UntrackedFiles
{
    None,
    NotIgnored,
    All,
}

/// <summary>What <c>stash push</c> was asked to do.</summary>
internal sealed record StashRequest
{
    public string? Message { get; init; }

    /// <summary>None means the whole tree.</summary>
    public IReadOnlyList<string> Pathspecs { get; init; } = [];

    public UntrackedFiles Untracked { get; init; }

    /// <summary>Whether the staged changes also stay, in the index and in the files.</summary>
    public bool KeepsIndex { get; init; }

    /// <summary>Whether the changes that are not staged stay, and are no part of the stash.</summary>
    public bool OnlyStaged { get; init; }
}

/// <summary>What <c>stash apply</c>, <c>pop</c> or <c>branch</c> was asked to do.</summary>
internal sealed record UnstashRequest
{
    /// <summary>A revision, or a place in the list of stashes. Null is the latest.</summary>
    public string? Stash { get; init; }

    /// <summary>Whether what was staged is staged again. Null leaves it to stash.index.</summary>
    public bool? RestoresIndex { get; init; }

    /// <summary>Whether the stash leaves the list once all of it is back.</summary>
    public bool Drops { get; init; }

    /// <summary>A branch to create and switch to first, at the commit that the stash was made on.</summary>
    public string? NewBranch { get; init; }

    /// <summary>Whether the status that follows goes to a terminal with colours.</summary>
    public bool AtColourTerminal { get; init; }
}
