using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Commands.History;

internal enum PickKind
{
    CherryPick,
    Revert,

    /// <summary>A cherry-pick that is part of a rebase.</summary>
    Rebase,
    Merge,
}

/// <summary>What becomes of a commit whose changes are there already.</summary>
internal enum Redundant
{
    Stop,
    Drop,
    Keep,
}

/// <summary>How a sequence treats each of its commits.</summary>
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

    /// <summary>Whether an exec that fails is tried again by <c>--continue</c>.</summary>
    public bool ReschedulesExec { get; init; }

    /// <summary>Whether a rebase ends with a diffstat of what it changed.</summary>
    public bool IsVerbose { get; init; }

    /// <summary>What the reflogs call the command, if not by its name.</summary>
    public string? ReflogAction { get; init; }

    public string Command => Kind switch
    {
        PickKind.CherryPick => "cherry-pick",
        PickKind.Revert => "revert",
        PickKind.Merge => "merge",
        _ => "rebase",
    };

    public string Action => Reflog.Action ?? ReflogAction ?? Command;

    /// <summary>What a cherry-pick or a revert does with each commit.</summary>
    public Verb Verb => Kind == PickKind.Revert ? Verb.Revert : Verb.Pick;

    /// <summary>The ref that names the commit at which the command has stopped.</summary>
    public string StopRef => Kind == PickKind.Revert ? StateFiles.RevertHead : StateFiles.PickHead;
}
