using System.CommandLine;
using ParallelCheckout.Commands.Switching;
using ParallelCheckout.Commands.Worktrees;

namespace ParallelCheckout.Cli.Commands;

internal sealed class WorktreeCommand : WritingCommand
{
    private readonly Option create, reset, orphan, detach, force, locked, reason;
    private readonly Toggle checkout, track, guessRemote, relativePaths;

    public WorktreeCommand()
        : base("worktree", "add folder [revision] | remove folder", "Add a linked work tree, or remove one.")
    {
        create = Valued("name", "Create this branch for it.", "-b");
        reset = Valued("name", "The same, but move the branch if it exists.", "-B");
        orphan = Flag("Give it a new branch with no commit, and no files.", "--orphan");
        detach = Flag("Detach its HEAD.", "--detach", "-d");
        force = Flag(
            "Allow a branch in use or a deleted work tree's place, or remove local changes; twice, despite a lock.",
            "--force",
            "-f");
        checkout = Toggle("Write the files (the default).", "--checkout");
        track = Toggle("Make the start point the new branch's upstream.", "--track");
        guessRemote = Toggle("Start from a remote's branch that is named like the folder.", "--guess-remote");
        relativePaths = Toggle("Link the two by relative paths.", "--relative-paths");
        locked = Flag("Keep it from being pruned.", "--lock");
        reason = Valued("text", "Why it is locked.", "--reason");
    }

    protected override string[] Examples =>
        ["worktree add ../hotfix", "worktree add -b fix ../fix origin/main", "worktree remove ../hotfix"];

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session)
    {
        int forces = line.Uses.Count(use => use.Option == force);
        Option[] ofAdd =
        [
            create, reset, orphan, detach, locked, reason,
            .. new[] { checkout, track, guessRemote, relativePaths }.SelectMany(both => new[] { both.On, both.Off })
        ];
        string action = line.AllOperands(1, int.MaxValue)[0];
        if (action == "remove" && line.LastOf(ofAdd) is null)
        {
            var (workspace, folder) = (Open(session), line.AllOperands(2, 2)[1]);
            return Route.Ours(() => WorktreeRemove.Run(workspace, folder, forces));
        }

        if (action != "add")
        {
            return line.Misuse($"This form of 'worktree {action}' is not supported; use git for it.");
        }

        string[] operands = line.AllOperands(2, 3);
        if (line.Has(create) && line.Has(reset))
        {
            throw CheckoutException.Fatal("options '-b' and '-B' cannot be used together.");
        }

        var target = new SwitchRequest
        {
            Target = operands.ElementAtOrDefault(2),
            NewBranch = line.Value(create) ?? line.Value(reset),
            ResetsBranch = line.Has(reset),
            IsOrphan = line.Has(orphan),
            Detach = line.Has(detach),
            Force = line.Has(force),
            Tracking = line.Value(track) switch
            {
                null => TrackMode.AsConfigured,
                true => TrackMode.Direct,
                false => TrackMode.Never
            },
        };
        return WorktreeAdd.Choose(Open(session), new WorktreeRequest(operands[1], target)
        {
            ChecksOut = line.Value(checkout) ?? true,
            OverridesLock = forces > 1,
            GuessesRemote = line.Value(guessRemote),
            UsesRelativePaths = line.Value(relativePaths),
            LockReason = line.Has(locked) ? line.Value(reason) ?? "added with --lock"
                : line.Has(reason) ? throw CheckoutException.Fatal("--reason goes only with --lock.")
                : null,
        });
    }
}
