using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.Submodules;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Submodules;

/// <summary>
/// Moves submodules, each by a checkout of its own, while the superproject's journal stands and names every move.
/// Those that go are emptied before the superproject's files change, to make room; the others follow after.
/// </summary>
/// <param name="recovery">Given after an interruption, when any move may be half made.</param>
internal sealed class SubmoduleUpdate(
    Workspace parent, IReadOnlyList<MoveSubmodule> moves, LocalChanges local, Direction? recovery = null)
{
    public IReadOnlyList<MoveSubmodule> Moves => moves;

    /// <summary>On a dry run, what the moves would do.</summary>
    public CheckoutReport Forecast { get; init; } = new();

    public bool Vacates => moves.Any(HasLeaving);

    private bool LeavesWhatFails { get; init; }

    /// <summary>
    /// The step that asks for the submodules to follow, if the command line or submodule.recurse wants it.
    /// </summary>
    public static UpdateSubmodules[] Wanted(Workspace workspace) =>
        workspace.Invocation.RecursesIntoSubmodules ?? workspace.Repository.Config.GetBool("submodule.recurse") ?? false
            ? [new()]
            : [];

    /// <summary>The moves that finish an interrupted operation, or undo it.</summary>
    public static SubmoduleUpdate Recorded(Workspace workspace, IReadOnlyList<Step> steps, Plan plan, Direction way)
    {
        // Journals before version 3 say only that the submodules were to follow.
        var moves = steps.Contains(new UpdateSubmodules())
            ? SubmoduleRehearsal.Planned(workspace, plan)
            : [.. steps.OfType<MoveSubmodule>()];

        // A change may be newer than the -f that would have discarded it.
        moves = way == Direction.Back ? moves.ConvertAll(move => move.Reversed()) : moves;
        return new(workspace, moves, LocalChanges.Protect, way);
    }

    /// <summary>Sums the reports, and names the submodule in a failure.</summary>
    public static CheckoutReport Each(IEnumerable<MoveSubmodule> chosen, Func<MoveSubmodule, CheckoutReport> action)
    {
        var sum = new CheckoutReport();
        foreach (var move in chosen)
        {
            try
            {
                sum.Include(move.Path, action(move));
            }
            catch (CheckoutException failure)
            {
                throw failure.InSubmodule(move.Path);
            }
        }

        return sum;
    }

    /// <param name="commit">None removes every file.</param>
    public static Edits EditsTo(ObjectId commit, Workspace own, Operation operation, LocalChanges local)
    {
        if (!commit.IsNone && !own.Objects.Contains(commit))
        {
            own.Objects.Recover([commit]);
        }

        var tree = commit.IsNone || own.Objects.Contains(commit)
            ? own.TreeOf(commit)
            : throw CheckoutException.Refused($"it lacks commit {commit}. Run 'git fetch' in it first.");
        var head = operation.Index.Entries.Length == 0 ? default : own.Repository.ReadHead().Commit;
        return local == LocalChanges.Discard ? operation.OneWay(tree) : operation.TwoWay(own.TreeOf(head), tree);
    }

    /// <summary>Unless the moves of its own submodules are known already, its checkout is to find them.</summary>
    public static List<Step> Steps(Workspace own, MoveSubmodule move)
    {
        List<Step> steps = move.Inner is null ? [new UpdateSubmodules()] : [];
        return move.Leaves ? steps : [.. steps, new MoveHead(own.Repository.ReadHead(), move.To, "")];
    }

    /// <summary>For giving the operation up, which no submodule may stop.</summary>
    /// <param name="isOvertaken">The superproject has gone on since, so where they were is no longer right.</param>
    public SubmoduleUpdate GivenUp(bool isOvertaken) =>
        new(parent, isOvertaken ? [] : moves, local, recovery) { LeavesWhatFails = true };

    /// <summary>The folders of those that are checked out. No file in them is the superproject's.</summary>
    public List<GitPath> Occupied() =>
        [.. moves.Where(move => SubmoduleFolders.HasDotGit(parent, move.Path)).Select(move => move.Path)];

    /// <summary>Empties all that go, at any depth, the innermost first.</summary>
    public CheckoutReport Vacate() => Move(moves.Where(HasLeaving), move =>
    {
        var report = new CheckoutReport();
        using (var own = SubmoduleFolders.TryOpen(parent, move.Path))
        {
            if (own is not null)
            {
                report = Within(own, move).Vacate();
                report.Include(default, move.Leaves ? CheckOut(own, move) : new());
            }
        }

        if (move.Leaves)
        {
            SubmoduleFolders.Disconnect(parent, move.Path, move.Store);
        }

        return report;
    });

    /// <summary>Moves all the others, the outermost first.</summary>
    public CheckoutReport Fill() => Move(moves.Where(move => !move.Leaves), move =>
    {
        using var own = SubmoduleFolders.TryOpen(parent, move.Path) ?? Populate(move);
        var report = own is null ? new() : CheckOut(own, move);
        report.Include(default, own is null ? new() : Within(own, move).Fill());
        return report;
    });

    private static bool HasLeaving(MoveSubmodule move) => move.Leaves || move.Inner?.Any(HasLeaving) == true;

    private CheckoutReport Move(IEnumerable<MoveSubmodule> chosen, Func<MoveSubmodule, CheckoutReport> action) =>
        Each(chosen, move =>
        {
            string why = "it has been moved to another commit since.";
            try
            {
                if (recovery is null || !HasMovedOn(move))
                {
                    return action(move);
                }
            }
            catch (Exception failure) when (LeavesWhatFails && failure is (CheckoutException or IOException))
            {
                why = failure is CheckoutException { Refusals: [{ Kind: RefusalKind.LocalChanges }, ..] }
                    ? "it has local changes."
                    : failure.Message.Replace("\nNothing was changed.", "");
            }

            parent.Invocation.Feedback.Warn($"the submodule '{move.Path}' is left where it is: {why}");
            return new();
        });

    /// <summary>Until its checkout has ended, one that is being filled has the HEAD that it was left with.</summary>
    private bool HasMovedOn(MoveSubmodule move)
    {
        using var own = SubmoduleFolders.TryOpen(parent, move.Path);
        return own?.Repository.ReadHead().Commit is { } head
            && head != move.From.Commit
            && head != move.To.Commit
            && !Transaction.HasJournal(own.Repository)
            && own.ReadIndex().Entries.Length > 0;
    }

    private SubmoduleUpdate Within(Workspace own, MoveSubmodule move) => new(own, move.Inner ?? [], local, recovery);

    private CheckoutReport CheckOut(Workspace own, MoveSubmodule move)
    {
        var report = (recovery is { } direction ? Recovery.TrySettle(own, direction) : null) ?? new();
        using var operation = Operation.Begin(own, $"update the submodule {move.Path}", local);
        var head = own.Repository.ReadHead();
        if (move.To.Branch is { } branch)
        {
            move = move with { To = new Head(branch, own.Repository.ReadRef(branch)) };
        }

        // A recovery leaves alone one that is there already, or that somebody has moved elsewhere since.
        bool stays = recovery is not null
            && !move.Leaves
            && operation.Index.Entries.Length > 0
            && (head == move.To || head.Commit != move.From.Commit);
        if (!stays)
        {
            report.Include(default, operation.Run(EditsTo(move.To.Commit, own, operation, local), Steps(own, move)));
        }

        return report;
    }

    private Workspace? Populate(MoveSubmodule move)
    {
        if (SubmoduleFolders.Stored(parent, move.Store) is not { } stored)
        {
            parent.Invocation.Feedback.Warn(
                $"the submodule '{move.Path}' has never been cloned, so it stays empty; "
                + "'pcheckout submodule update --init' fills it.");
            return null;
        }

        return SubmoduleFolders.TryReconnect(parent, move.Path, stored)
            ? SubmoduleFolders.TryOpen(parent, move.Path)
            : null;
    }
}
