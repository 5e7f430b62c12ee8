using ParallelCheckout.Checkout.Submodules;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>A plan whose collisions are settled and which puts no work at risk, with all that it takes.</summary>
/// <param name="InTheWay">The untracked files and folders that are cleared for removal.</param>
/// <param name="Skips">What is skipped once the plan is done, sorted by path.</param>
internal sealed record CheckedPlan(
    FileActions Actions, Obstacles InTheWay, List<Respelling> Respellings, List<Skip> Skips)
{
    public Plan Plan => Actions.Plan;

    public Survey Survey => Actions.Survey;

    public TargetFolder Target => Survey.Target;

    public Workspace Workspace => Target.Workspace;

    /// <summary>Files that may be the user's work, to be moved to a safe place first.</summary>
    public List<Obstacle> ToSave { get; init; } = [];

    /// <summary>Whether going back leaves a file without content that it had and that the index lacks.</summary>
    public bool OmitsLocalChanges { get; init; }

    /// <summary>The index that attributes are read from, where that is not the plan's.</summary>
    public IndexEntry[]? AttributeEntries { get; init; }

    /// <summary>Null unless the submodules are to follow.</summary>
    public SubmoduleUpdate? Submodules { get; init; }

    /// <summary>Sorted by path. A late skip takes the place of an earlier one for the same path.</summary>
    public List<Skip> SkipsWith(List<Skip> late) =>
        late.Count == 0 ? Skips : Skip.Sorted(late.UnionBy(Skips, skip => skip.Path));
}
