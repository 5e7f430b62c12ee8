namespace ParallelCheckout.Commands.Switching;

/// <summary>What <c>switch</c>, or <c>checkout</c> without paths, was asked to do.</summary>
internal sealed record SwitchRequest
{
    /// <summary>A branch, a revision, or "-" for the previous checkout. Null stays at HEAD.</summary>
    public string? Target { get; init; }

    /// <summary>The short name of a branch to create at the target.</summary>
    public string? NewBranch { get; init; }

    /// <summary>Whether <see cref="NewBranch"/> may exist already.</summary>
    public bool ResetsBranch { get; init; }

    /// <summary>Whether <see cref="NewBranch"/> starts with no history.</summary>
    public bool IsOrphan { get; init; }

    /// <summary>Whether local changes that are in the way are merged into the target.</summary>
    public bool Merges { get; init; }

    /// <summary>For that merge, in place of merge.conflictStyle.</summary>
    public string? ConflictStyle { get; init; }

    public bool Detach { get; init; }

    public bool Force { get; init; }

    /// <summary>Whether <see cref="Force"/> stops short of untracked files in the way.</summary>
    public bool ProtectsUntracked { get; init; }

    public TrackMode Tracking { get; init; }

    /// <summary>Whether an unknown name may stand for a remote's branch. Null leaves it to checkout.guess.</summary>
    public bool? Guess { get; init; }

    public bool IgnoreOtherWorktrees { get; init; }

    /// <summary>
    /// The stricter rules of <c>switch</c>: no detaching unasked, and none of it during a merge or rebase.
    /// </summary>
    public bool OnlyBranches { get; init; }
}
