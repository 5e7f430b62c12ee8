using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.Submodules;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Submodules;

/// <param name="Leaving">The files inside submodules that are about to go, and so are in nobody's way.</param>
/// <param name="Report">Filled in on a dry run.</param>
internal sealed record SubmoduleRehearsal(HashSet<GitPath> Leaving, CheckoutReport Report);

/// <summary>
/// Makes the active submodules follow a plan. All are rehearsed before anything changes. Those that go are emptied
/// first, to make room; the rest move while the superproject's journal stands, so that resume and abort cover them.
/// </summary>
internal sealed class SubmoduleUpdate
{
    private readonly List<SubmoduleMove> moves = [];
    private readonly Direction? recovery;

    private SubmoduleUpdate(Workspace workspace, Plan plan, UpdateSubmodules step, Direction? recovery)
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

        if (step.CatchesUp && recovery != Direction.Back)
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

    public bool Vacates => moves.Exists(move => move.Leaves);

    /// <summary>
    /// The step that asks for the submodules to follow, if the command line or submodule.recurse wants it.
    /// </summary>
    public static UpdateSubmodules[] Wanted(Workspace workspace) =>
        workspace.Invocation.RecursesIntoSubmodules ?? workspace.Repository.Config.GetBool("submodule.recurse") ?? false
            ? [new()]
            : [];

    /// <summary>
    /// The same for a pull, which as in git moves every submodule that is not at its recorded commit, and no other.
    /// </summary>
    public static UpdateSubmodules[] WantedByPull(Workspace workspace, string message) =>
        Array.ConvertAll(Wanted(workspace), _ => new UpdateSubmodules(CatchesUp: true, message));

    /// <summary>Null when the steps do not ask for it.</summary>
    public static SubmoduleUpdate? For(
        Workspace workspace, Plan plan, IReadOnlyList<Step> steps, Direction? recovery = null) =>
        steps.FirstOrDefault(step => step is UpdateSubmodules) is UpdateSubmodules asking
            ? new(workspace, plan, asking, recovery)
            : null;

    public SubmoduleRehearsal Rehearse()
    {
        var rehearsal = new SubmoduleRehearsal([], new CheckoutReport());
        try
        {
            Each(moves, rehearsal.Report, move => move.Rehearse(rehearsal.Leaving));
        }
        catch (CheckoutException failure) when (failure.InnerException is CheckoutException { IsLeftToGit: true })
        {
            throw failure.LeftToGit();
        }

        return rehearsal;
    }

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
                throw failure.InSubmodule(move.Path);
            }
        }
    }
}
