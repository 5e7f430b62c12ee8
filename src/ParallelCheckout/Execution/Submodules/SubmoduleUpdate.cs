using ParallelCheckout.Execution.Recovering;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Execution.Submodules;

/// <summary>
/// Makes the active submodules follow a plan. All are rehearsed before anything changes. Those that go are emptied
/// first, to make room; the rest move while the superproject's journal stands, so that resume and abort cover them.
/// </summary>
internal sealed class SubmoduleUpdate
{
    private readonly List<SubmoduleMove> moves = [];
    private readonly Direction? recovery;

    private SubmoduleUpdate(Workspace workspace, Plan plan, Direction? recovery)
    {
        this.recovery = recovery;
        var (before, after) = (SubmoduleFolders.Map(workspace, plan.Before.Entries), SubmoduleFolders.Map(workspace, plan.Entries));
        foreach (ref readonly var work in plan.Work.AsSpan())
        {
            var (old, @new) = (Commit(work.Was), Commit(work.Target));
            var (from, to) = recovery == Direction.Back ? (@new, old) : (old, @new);
            var map = to.IsNone == (recovery == Direction.Back) ? after : before;
            if (!(from.IsNone && to.IsNone) && map.At(work.Path) is { } submodule && map.IsActive(submodule))
            {
                // After an interruption, a change may be newer than the -f that would discard it.
                moves.Add(new SubmoduleMove(workspace, map, submodule, from, to, recovery is null ? plan.Merge.Local : LocalChanges.Protect));
            }
        }
    }

    /// <summary>Among an operation's steps, this asks for its submodules to follow.</summary>
    public static CommitStep Step => new(StepKind.UpdateSubmodules);

    /// <summary>The files inside submodules that are about to go, which are therefore in nobody's way.</summary>
    public HashSet<GitPath> Leaving { get; } = [];

    public bool Vacates => moves.Exists(move => move.Leaves);

    /// <summary>The step, if the command line or submodule.recurse wants it.</summary>
    public static CommitStep[] Wanted(Workspace workspace) =>
        workspace.Invocation.RecursesIntoSubmodules ?? workspace.Repository.Config.GetBool("submodule.recurse") ?? false ? [Step] : [];

    /// <summary>Null when the steps do not ask for it.</summary>
    public static SubmoduleUpdate? For(Workspace workspace, Plan plan, IReadOnlyList<CommitStep> steps, Direction? recovery = null) =>
        steps.Any(step => step.Kind == StepKind.UpdateSubmodules) ? new(workspace, plan, recovery) : null;

    public void Rehearse(CheckoutReport report) => Each(moves, report, move => move.Rehearse(Leaving));

    public void Vacate(CheckoutReport report) => Each(moves.FindAll(move => move.Leaves), report, move => move.Run(recovery));

    public void Fill(CheckoutReport report) => Each(moves.FindAll(move => !move.Leaves), report, move => move.Run(recovery));

    private static ObjectId Commit(in TreeItem item) => item.Mode == EntryMode.Submodule ? item.Id : default;

    private static void Each(List<SubmoduleMove> chosen, CheckoutReport report, Func<SubmoduleMove, CheckoutReport> action)
    {
        foreach (var move in chosen)
        {
            try
            {
                report.Include(move.Path, action(move));
            }
            catch (CheckoutException failure)
            {
                throw new CheckoutException(failure.Kind, $"in the submodule '{move.Path}': {failure.Message}", failure);
            }
        }
    }
}
