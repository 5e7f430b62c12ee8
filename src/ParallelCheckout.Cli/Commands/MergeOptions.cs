using System.CommandLine;

namespace ParallelCheckout.Cli.Commands;

/// <summary>The options with which <c>switch</c>, <c>checkout</c> and <c>restore</c> merge.</summary>
internal sealed class MergeOptions(Subcommand command, string description)
{
    private readonly Toggle merge = command.Toggle(description, "--merge", "-m");
    private readonly Option conflict = command.Valued(
        "merge|diff3|zdiff3", "The same, with this style of conflict markers.", "--conflict");

    public (bool Merges, string? Style) Read(CommandLine line) =>
        (line.LastOf(merge.On, merge.Off, conflict) is { } last && last != merge.Off, line.Choice(conflict));
}
