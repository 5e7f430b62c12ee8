using ParallelCheckout.Objects;

namespace ParallelCheckout.Naming;

/// <summary>The skipped list stores these names.</summary>
internal enum SkipState
{
    /// <summary>In the index and not on disk.</summary>
    Absent,

    /// <summary>On disk by <c>--invalid-names=write</c>, and marked all the same, as git cannot see it.</summary>
    Written,

    /// <summary>
    /// Left out by a sparse checkout, and so no skip to report. It is listed for the guard, as git
    /// drops it all the same.
    /// </summary>
    Outside,

    /// <summary>It has left the index on purpose, so a commit may delete it.</summary>
    Released,
}

/// <summary>What the index has for a path, where HEAD has another object, or none.</summary>
internal sealed record StagedChange(TreeItem Item, ObjectId InHead);

/// <summary>A skip-worktree mark that is pcheckout's own.</summary>
/// <param name="Path">The marked entry.</param>
/// <param name="Fault">Why it is marked.</param>
/// <param name="Holder">What has the name instead, after a collision.</param>
/// <param name="State">Whether it is on disk.</param>
internal sealed record Skip(GitPath Path, NameFault Fault, GitPath Holder = default, SkipState State = SkipState.Absent)
{
    /// <summary>Kept so that a dropped entry comes back as it was; for a collision, only if HEAD has it.</summary>
    public StagedChange? Staged { get; init; }

    public string Reason =>
        State == SkipState.Written ? $"written, but hidden from git: {Fault.Describe(Holder)}" : Fault.Describe(Holder);

    /// <summary>
    /// A path that found its name taken. <paramref name="name"/> is the path itself or the folder above it that did.
    /// </summary>
    public static Skip LostTo(GitPath path, GitPath name, GitPath holder) => new(
        path,
        CaseFolding.Same(name.Span, holder.Span) ? NameFault.CaseCollision
            : ShortNames.IsLookAlike(name.Name) ? NameFault.ShortNameCollision
            : NameFault.NameCollision,
        holder);

    public static List<Skip> Sorted(IEnumerable<Skip> skips) => [.. skips.OrderBy(skip => skip.Path)];

    /// <param name="newName">Stands as the holder, if the entry was renamed.</param>
    public Skip Released(GitPath newName = default) =>
        this with { State = SkipState.Released, Holder = newName, Staged = null };

    public SkippedPath ForReport() => new(Path.ToText(), Fault.Code(), Reason);
}
