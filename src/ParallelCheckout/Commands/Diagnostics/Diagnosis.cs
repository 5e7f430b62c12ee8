namespace ParallelCheckout.Commands.Diagnostics;

internal enum Health
{
    Ok,

    /// <summary>Worth knowing, or costs time; nothing is broken.</summary>
    Note,
    Problem,
    Fixed,
}

/// <summary>One line of doctor's report.</summary>
/// <param name="Check">A stable word for what was looked at.</param>
internal sealed record Diagnosis(string Check, Health Health, string Detail, string? Cure = null)
{
    public IReadOnlyList<PathNote> Paths { get; init; } = [];

    /// <summary>Whether <c>--fix</c> deals with it.</summary>
    public bool IsFixable { get; init; }
}

internal sealed record PathNote(GitPath Path, string? Reason = null);
