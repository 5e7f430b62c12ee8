using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.Submodules;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Submodules;

/// <summary>
/// Makes the active submodules follow a plan. All are rehearsed before anything changes. Those that go are emptied
/// first, to make room; the rest move while the superproject's journal stands, so that resume and abort cover them.
/// </summary>
internal sealed class SubmoduleUpdate
{
    private const string CatchUp = "catch up";

    private readonly List<SubmoduleMove> moves = [];
    private readonly Direction? recovery;

    private SubmoduleUpdate(Workspace workspace, Plan plan, CommitStep step, Direction? recovery)
    {
        this.recovery = recovery;
        var (before, after) =
            (SubmoduleFolders.Map(workspace, plan.Before.Entries), SubmoduleFolders.Map(workspace, plan.Entries));
        foreach (ref readonly var work in plan.Work.AsSpan())
        {
            var (old, @new) = (Commit(work.Was), Commit(work.Target));
            var (from, to) = recovery == Direction.Back ? (@new, old) : (old, @new);
            Add(to.IsNone == (recovery == Direction.Back) ? after : before, work.Path, from, to);
        }

        if (CatchesUp(step) && recovery != Direction.Back)
        {
            HashSet<GitPath> planned = [.. moves.Select(move => move.Path)];
            foreach (var entry in plan.Entries.Where(entry =>
                entry is { Mode: EntryMode.Submodule, Stage: 0, IsSkipped: false } && !planned.Contains(entry.Path)))
            {
                Add(after, entry.Path, entry.Id, entry.Id);
            }
        }

        void Add(SubmoduleMap map, GitPath path, ObjectId from, ObjectId to)
        {
            if (!(from.IsNone && to.IsNone) && map.At(path) is { } submodule && map.IsActive(submodule))
            {
                // After an interruption, a change may be newer than the -f that would discard it.
                moves.Add(new SubmoduleMove(
                    workspace, map, submodule, from, to, recovery is null ? plan.Edits.Local : LocalChanges.Protect,
                    step));
            }
        }
    }

    /// <summary>The files inside submodules that are about to go, which are therefore in nobody's way.</summary>
    public HashSet<GitPath> Leaving { get; } = [];

    public bool Vacates => moves.Exists(move => move.Leaves);

    /// <summary>
    /// The step that asks for the submodules to follow, if the command line or submodule.recurse wants it.
    /// </summary>
    public static CommitStep[] Wanted(Workspace workspace) =>
        workspace.Invocation.RecursesIntoSubmodules ?? workspace.Repository.Config.GetBool("submodule.recurse") ?? false
            ? [new(StepKind.UpdateSubmodules)]
            : [];

    /// <summary>
    /// The same for a pull, which as in git moves every submodule that is not at its recorded commit, and no other.
    /// </summary>
    public static CommitStep[] WantedByPull(Workspace workspace, string message) =>
        Array.ConvertAll(Wanted(workspace), step => step with { Name = CatchUp, Message = message });

    public static bool CatchesUp(CommitStep step) => step.Name == CatchUp;

    /// <summary>Null when the steps do not ask for it.</summary>
    public static SubmoduleUpdate? For(
        Workspace workspace, Plan plan, IReadOnlyList<CommitStep> steps, Direction? recovery = null) =>
        steps.FirstOrDefault(step => step.Kind == StepKind.UpdateSubmodules) is { } asking
            ? new(workspace, plan, asking, recovery)
            : null;

    public void Rehearse(CheckoutReport report) => Each(moves, report, move => move.Rehearse(Leaving));

    public void Vacate(CheckoutReport report) =>
        Each(moves.FindAll(move => move.Leaves), report, move => move.Run(recovery));

    public void Fill(CheckoutReport report) =>
        Each(moves.FindAll(move => !move.Leaves), report, move => move.Run(recovery));

    private static ObjectId Commit(in TreeItem item) => item.Mode == EntryMode.Submodule ? item.Id : default;

    private static void Each(
        List<SubmoduleMove> chosen, CheckoutReport report, Func<SubmoduleMove, CheckoutReport> action)
    {
        foreach (var move in chosen)
        {
            try
            {
                report.Include(move.Path, action(move));
            }
            catch (CheckoutException failure)
            {
                throw new CheckoutException(
                    failure.Kind, $"in the submodule '{move.Path}': {failure.Message}", failure);
            }
        }
    }
}
