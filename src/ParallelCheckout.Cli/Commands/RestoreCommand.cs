using System.CommandLine;
using ParallelCheckout.Commands;
using ParallelCheckout.Planning;

namespace ParallelCheckout.Cli.Commands;

internal sealed class RestoreCommand : WritingCommand
{
    private readonly Option source, staged, worktree, ignoreUnmerged;
    private readonly MergeOptions merge;
    private readonly PathOptions paths;

    public RestoreCommand()
        : base("restore", "pathspec...", "Restore files, throwing away their local changes.")
    {
        source = Valued(
            "revision", "Take the files from here. The default is the index, or HEAD with --staged.", "--source", "-s");
        staged = Flag("Restore the index.", "--staged", "-S");
        worktree = Flag("Restore the work tree (the default).", "--worktree", "-W");
        ignoreUnmerged = Flag("Pass over unmerged paths.", "--ignore-unmerged");
        merge = new(this, "Bring back the conflicts of unmerged and resolved paths.");
        paths = new(this);
        DeclareSubmodules();
    }

    protected override string[] Examples =>
        ["restore .", "restore --staged --worktree src", "restore --source=main~2 '*.cs'"];

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session)
    {
        string[] operands = line.AllOperands(0, int.MaxValue);
        string[] pathspecs = paths.FromFile.Read(line, session, operands.Length) ?? operands;
        if (pathspecs.Length == 0)
        {
            throw CheckoutException.Fatal("Name the paths to restore; '.' is everything in this folder.");
        }

        var scope = !line.Has(staged) ? EditScope.WorkTreeOnly
            : line.Has(worktree) ? EditScope.Both
            : EditScope.IndexOnly;
        var rules = paths.Read(line, new PathRules(scope) { IgnoreUnmerged = line.Has(ignoreUnmerged) });
        var (merges, style) = merge.Read(line);
        string? revision = line.Value(source) ?? (line.Has(staged) ? "HEAD" : null);
        rules = rules with { Merges = merges, ConflictStyle = style };
        return Restore.Choose(Open(session), revision, pathspecs, rules);
    }
}
