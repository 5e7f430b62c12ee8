using System.CommandLine;
using ParallelCheckout.Commands.History;

namespace ParallelCheckout.Cli.Commands;

internal sealed class RebaseCommand : HistoryCommand
{
    private readonly Option onto, keepBase, force, empty, merge, interactive, exec, editTodo, flatten, verbose;
    private readonly Toggle forkPoint, reapply, keepEmpty, autosquash, updateRefs, reschedule;

    public RebaseCommand()
        : base("rebase", "[upstream [branch]]", "Copy the branch's own commits onto its upstream, in one checkout.")
    {
        interactive = Flag("Edit the list of what is done with each commit.", "--interactive", "-i");
        autosquash =
            Toggle("Squash each 'fixup!', 'squash!' or 'amend!' commit into the one it names.", "--autosquash");
        updateRefs = Toggle("Move the other branches that are at the copied commits.", "--update-refs");
        exec = Valued("command", "Run this after each commit, and stop if it fails.", "--exec", "-x");
        reschedule = Toggle("Run a command that failed again on --continue.", "--reschedule-failed-exec");
        onto = Valued("revision", "Put the copies here instead.", "--onto");
        keepBase = Flag("Put the copies where the branch forked from the upstream.", "--keep-base");
        forkPoint = Toggle("Leave out commits that the upstream once held.", "--fork-point");
        force = Flag("Copy even commits that could stay as they are.", "--force-rebase", "-f", "--no-ff");
        reapply = Toggle("Try commits whose patch the upstream has already.", "--reapply-cherry-picks");
        empty = Valued("drop|keep|stop", "What to do with a commit that becomes empty.", "--empty");
        keepEmpty = Toggle("Copy commits that were empty from the start.", "--keep-empty", "-k");
        DeclareJoining("pre-rebase hook");
        merge = Flag("Rebase by merging, whatever rebase.backend says.", "--merge", "-m");
        flatten = Flag("Leave merge commits out, whatever rebase.rebaseMerges says.", "--no-rebase-merges");
        verbose = Flag("Show diffstats of what changed upstream, and on the branch.", "--verbose", "-v");
        DeclareSequels(canSkip: true);
        editTodo = Flag("Edit the list of a rebase that has stopped.", "--edit-todo");
    }

    protected override string[] Examples =>
        ["rebase main", "rebase --onto main v1.0 topic", "rebase -i --autosquash HEAD~3", "rebase --continue"];

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session, HistoryOptions options)
    {
        var sequel = SequelOf(line);
        string[] operands = line.AllOperands(0, line.Has(editTodo) ? 0 : 2);
        var workspace = Open(session);
        if (sequel is not null || line.Has(editTodo))
        {
            return StoppedRebase.Choose(workspace, sequel, options with { Edit = true });
        }

        return Rebase.Choose(workspace, new RebaseRequest
        {
            Upstream = operands.ElementAtOrDefault(0),
            Branch = operands.ElementAtOrDefault(1),
            Onto = line.Value(onto),
            KeepsBase = line.Has(keepBase),
            UsesForkPoint = line.Value(forkPoint),
            Merges = line.Has(merge),
            Forces = line.Has(force),
            ReappliesCherryPicks = line.Value(reapply),
            KeepsEmpty = line.Value(keepEmpty) != false,
            IsInteractive = line.Has(interactive),
            Autosquash = line.Value(autosquash),
            UpdatesRefs = line.Value(updateRefs),
            Commands = line.All(exec),
            FlattensMerges = line.Has(flatten),
            Options = options with
            {
                Redundant = RedundantOf(line, empty),
                ReschedulesExec = line.Value(reschedule),
                IsVerbose = line.LastOf(verbose, Quiet) == verbose,
            },
        });
    }
}
