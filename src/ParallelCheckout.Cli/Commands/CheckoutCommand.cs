using ParallelCheckout.Commands;
using ParallelCheckout.Commands.Switching;
using ParallelCheckout.Planning;

namespace ParallelCheckout.Cli.Commands;

internal sealed class CheckoutCommand : WritingCommand
{
    private readonly BranchOptions branch;
    private readonly PathOptions paths;

    public CheckoutCommand()
        : base("checkout", "[revision] [--] [pathspec...]", "Switch to a branch or commit, or restore files from one.")
    {
        branch = new(
            this,
            create: Valued("name", "Create this branch and switch to it.", "-b"),
            reset: Valued("name", "The same, but move the branch if it exists.", "-B"),
            Flag("Throw away local changes and whatever is in the way.", "--force", "-f"));
        paths = new(this);
        DeclareSubmodules();
    }

    protected override string[] Examples =>
        ["checkout main", "checkout -b fix origin/main", "checkout -f v1.0", "checkout main -- docs"];

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session)
    {
        var request = branch.Read(line);
        string[]? listed = paths.FromFile.Read(
            line, session, others: Math.Max(line.Operands.Length - 1, 0) + (line.Paths?.Length ?? 0));
        var workspace = Open(session);
        var (revision, pathspecs) = CheckoutOperands.Divide(workspace, request, line.Operands, listed ?? line.Paths);
        if (pathspecs.Length == 0)
        {
            // An empty list of paths must never turn into a switch.
            return paths.AnyGiven(line) || listed is not null
                ? CheckoutException.Fatal("Such an option needs the paths to check out.")
                : Switch.Choose(workspace, request with { Target = revision });
        }

        if (request.NewBranch is not null || request.Detach || request.Tracking != TrackMode.AsConfigured)
        {
            throw CheckoutException.Fatal(
                $"Cannot update paths and switch to branch at the same time, and '{pathspecs[0]}' is not a commit.");
        }

        var rules = paths.Read(line, new PathRules(EditScope.Both) { Overlay = true, IgnoreUnmerged = request.Force });
        rules = rules with { Merges = request.Merges, ConflictStyle = request.ConflictStyle };
        bool mayBeRevision = line is { Operands: [_], Paths: null };
        return Restore.Choose(workspace, revision, pathspecs, rules, mayBeRevision).Then(report =>
        {
            // After "--" the user knows that these are paths, and git says nothing.
            if (line.Paths is null)
            {
                string amount = report.FilesWritten == 1 ? "1 path" : $"{report.FilesWritten} paths";
                session.Invocation.Feedback.Note($"Updated {amount} from {revision ?? "the index"}");
            }

            return report;
        });
    }
}
