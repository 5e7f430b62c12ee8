using System.CommandLine;
using ParallelCheckout.Commands.Switching;
using ParallelCheckout.Commands.Worktrees;

namespace ParallelCheckout.Cli.Commands;

internal sealed class WorktreeCommand : WritingCommand
{
    private readonly Option create, reset, orphan, detach, force, locked, reason;
    private readonly Toggle checkout, track, guessRemote, relativePaths;

    public WorktreeCommand()
        : base("worktree", "add folder [revision]", "Check out a branch or commit in a new linked work tree.")
    {
        create = Valued("name", "Create this branch for it.", "-b");
        reset = Valued("name", "The same, but move the branch if it exists.", "-B");
        orphan = Flag("Give it a new branch with no commit, and no files.", "--orphan");
        detach = Flag("Detach its HEAD.", "--detach", "-d");
        force = Flag(
            "Allow a branch that is in use, or the place of a deleted work tree; twice, even if that is locked.",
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
        ["worktree add ../hotfix", "worktree add -b fix ../fix origin/main", "worktree add --detach ../old v1.0"];

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session)
    {
        if (line.AllOperands(1, int.MaxValue)[0] is not "add" and var other)
        {
            return line.Misuse($"'worktree {other}' is not supported, as only 'add' writes files; use git for it.");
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
            OverridesLock = line.Uses.Count(use => use.Option == force) > 1,
            GuessesRemote = line.Value(guessRemote),
            UsesRelativePaths = line.Value(relativePaths),
            LockReason = line.Has(locked) ? line.Value(reason) ?? "added with --lock"
                : line.Has(reason) ? throw CheckoutException.Fatal("--reason goes only with --lock.")
                : null,
        });
    }
}
