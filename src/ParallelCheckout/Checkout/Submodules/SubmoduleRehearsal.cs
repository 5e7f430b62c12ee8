using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.Submodules;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Submodules;

/// <summary>
/// Finds the moves that a plan asks of the active submodules, and tries each before anything changes: it refuses what
/// the move would refuse, and downloads what it would need.
/// </summary>
internal sealed class SubmoduleRehearsal(Workspace parent, LocalChanges local)
{
    /// <summary>As the superproject has them on record, with nothing known yet of the submodules themselves.</summary>
    public static List<MoveSubmodule> Planned(Workspace workspace, Plan plan)
    {
        var (before, after) =
            (SubmoduleFolders.Map(workspace, plan.Before.Entries), SubmoduleFolders.Map(workspace, plan.Entries));
        List<MoveSubmodule> moves = [];
        foreach (ref readonly var work in plan.Work.AsSpan())
        {
            var (from, to) = (HeadAt(work.Was), HeadAt(work.Target));
            var map = to == default ? before : after;
            if ((from != default || to != default) && map.At(work.Path) is { } submodule && map.IsActive(submodule))
            {
                string store = SubmoduleFolders.StoreName(workspace, map.GitDirectory(submodule));
                moves.Add(new MoveSubmodule(work.Path, store, from, to));
            }
        }

        return moves;
    }

    /// <summary>The files of the submodules that go, which are in nobody's way.</summary>
    public static HashSet<GitPath> Leaving(Workspace workspace, List<MoveSubmodule> moves)
    {
        HashSet<GitPath> paths = [];
        moves.FindAll(move => move.Leaves).ForEach(move => AddTracked(workspace, default, move.Path));
        return paths;

        void AddTracked(Workspace outer, GitPath prefix, GitPath path)
        {
            using var own = SubmoduleFolders.TryOpen(outer, path);
            var folder = prefix.Child(path.Span);
            paths.Add(SubmoduleFolders.DotGit(folder));
            foreach (var entry in own?.ReadIndex().Entries ?? [])
            {
                paths.Add(folder.Child(entry.Path.Span));
                if (entry.Mode == EntryMode.Submodule)
                {
                    AddTracked(own!, folder, entry.Path);
                }
            }
        }
    }

    public SubmoduleUpdate Run(List<MoveSubmodule> planned)
    {
        List<MoveSubmodule> moves = [];
        var forecast = SubmoduleUpdate.Each(planned, move =>
        {
            using var present = SubmoduleFolders.TryOpen(parent, move.Path);
            var (known, report) = present is null ? RehearseAbsent(move) : RehearsePresent(present, move);
            moves.Add(known);
            return report;
        });
        return new SubmoduleUpdate(parent, moves, local) { Forecast = forecast };
    }

    private static Head HeadAt(in TreeItem item) => item.Mode == EntryMode.Submodule ? new(null, item.Id) : default;

    private (MoveSubmodule, CheckoutReport) RehearseAbsent(MoveSubmodule move)
    {
        var known = move with { From = default, Inner = [] };
        if (move.Leaves || SubmoduleFolders.Stored(parent, move.Store) is not { } stored)
        {
            return (known, new CheckoutReport());
        }

        // A folder that is there already may hold the user's files. Any other is the superproject's to clear.
        using var scratch = NewFolder.Temporary();
        using var files = parent.WorkTree.Fork();
        string folder = move.From != default && files.Stat(move.Path).Kind == FileKind.Folder
            ? SubmoduleFolders.Folder(parent, move.Path)
            : scratch.Path;
        using var absent = SubmoduleFolders.Open(parent, Repositories.Rehearsal(stored, folder, scratch.Path));
        return Rehearse(absent, known, recorded: default);
    }

    private (MoveSubmodule, CheckoutReport) RehearsePresent(Workspace own, MoveSubmodule move)
    {
        var (repository, store) = (own.Repository, move.Store);
        if (SubmoduleFolders.DotGitKind(parent, move.Path) == FileKind.File)
        {
            store = SubmoduleFolders.StoreName(parent, repository.Layout.GitDirectory);
        }
        else if (move.Leaves
            && (Path.Exists(SubmoduleFolders.StorePath(parent, store)) || LinkedWorktrees.All(repository).Count > 1))
        {
            throw CheckoutException.Refused(
                $"its folder is to go, but holds its whole repository, which cannot move to '{store}': that place "
                + "is taken, or it has linked work trees. Move the folder away first.");
        }

        if (!parent.Invocation.DryRun)
        {
            // A lock that stays should stop the command now, and not half-way.
            Transaction.Begin(repository, parent.Invocation.Cancellation).Dispose();
        }

        return Rehearse(own, move with { From = repository.ReadHead(), Store = store }, move.From.Commit);
    }

    /// <param name="recorded">The commit that the superproject had for it.</param>
    private (MoveSubmodule, CheckoutReport) Rehearse(Workspace own, MoveSubmodule move, ObjectId recorded)
    {
        using var operation = new Operation(own, description: "", local, OperationMode.Rehearsal);
        var edits = SubmoduleUpdate.EditsTo(move.To.Commit, own, operation, local);
        if (local == LocalChanges.Protect && operation.Index.Entries.Length > 0)
        {
            var head = move.From.Commit;
            if (TrackedChanges.Staged(own, operation.Index, own.TreeOf(head)).Length > 0)
            {
                throw CheckoutException.Refused("it has staged changes. Commit or stash them first.");
            }

            if (move.From.Branch is null
                && head != recorded
                && own.Repository.IsStranded(head, move.Leaves ? recorded : move.To.Commit))
            {
                throw CheckoutException.Refused(
                    $"nothing but its HEAD holds commit {head}. Run 'git branch NAME' in it first.");
            }
        }

        var plan = operation.Check(edits, SubmoduleUpdate.Steps(own, move with { Inner = null }));
        move = move with { Inner = plan.Submodules!.Moves };
        if (parent.Invocation.DryRun)
        {
            return (move, Reports.Forecast(plan));
        }

        Content.Download(plan).Dispose();
        return (move, new CheckoutReport());
    }
}
