namespace ParallelCheckout.Commands.History;

internal enum PickKind
{
    CherryPick,
    Revert,

    /// <summary>A cherry-pick that is part of a rebase.</summary>
    Rebase,
}

/// <summary>What becomes of a commit whose changes are there already.</summary>
internal enum Redundant
{
    Stop,
    Drop,
    Keep,
}

/// <summary>How a cherry-pick, a revert or a rebase treats each of its commits.</summary>
internal sealed record PickRules(PickKind Kind)
{
    public HistoryOptions Options { get; init; } = new();

    /// <summary>Whether the changes are only staged.</summary>
    public bool NoCommit { get; init; }

    /// <summary>The parent, counted from 1, that a merge commit is compared with.</summary>
    public int? Mainline { get; init; }

    /// <summary>Whether the message names the commit that was picked.</summary>
    public bool RecordsOrigin { get; init; }

    /// <summary>Whether a commit whose parent is HEAD is taken as it is.</summary>
    public bool FastForwards { get; init; }

    /// <summary>Whether a commit that never had changes is copied.</summary>
    public bool AllowsEmpty { get; init; }

    public Redundant Redundant { get; init; }

    /// <summary>
    /// Whether a revert names its commit by short id, subject and date. Null leaves it to the settings.
    /// </summary>
    public bool? UsesReference { get; init; }

    /// <summary>What the reflogs call the command, if not by its name.</summary>
    public string? ReflogAction { get; init; }

    public string Command => Kind switch
    {
        PickKind.CherryPick => "cherry-pick",
        PickKind.Revert => "revert",
        _ => "rebase",
    };

    /// <summary>The ref that names the commit at which the command has stopped.</summary>
    public string StopRef => Kind == PickKind.Revert ? "REVERT_HEAD" : "CHERRY_PICK_HEAD";
}
