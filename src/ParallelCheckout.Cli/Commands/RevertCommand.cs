using ParallelCheckout.Commands.History;

namespace ParallelCheckout.Cli.Commands;

internal sealed class RevertCommand : PickCommand
{
    private readonly Toggle reference;

    public RevertCommand()
        : base("revert", "Make commits that undo earlier ones, in one checkout.") =>
        reference = Toggle("Name the commit by short id, subject and date.", "--reference");

    protected override string[] Examples => ["revert HEAD", "revert --no-commit HEAD~3..HEAD", "revert --abort"];

    protected override HistoryOptions Extend(CommandLine line, HistoryOptions options) =>
        options with { UsesReference = line.Value(reference) };
}
