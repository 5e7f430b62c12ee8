using System.CommandLine;
using ParallelCheckout.Planning;

namespace ParallelCheckout.Cli.Commands;

/// <summary>The options that <c>checkout</c> with paths and <c>restore</c> share.</summary>
internal sealed class PathOptions(Subcommand command)
{
    private readonly Option ours = command.Flag("For an unmerged path, write our side.", "--ours", "-2");
    private readonly Option theirs = command.Flag("For an unmerged path, write their side.", "--theirs", "-3");
    private readonly Toggle overlay = command.Toggle("Keep files that the source lacks.", "--overlay");
    private readonly Option allEntries = command.Flag(
        "Include paths marked skip-worktree.", "--ignore-skip-worktree-bits");

    public PathspecFile FromFile { get; } = new(command);

    /// <summary>Whether an option was given that only has a meaning with paths.</summary>
    public bool AnyGiven(CommandLine line) => line.LastOf(ours, theirs, overlay.On, overlay.Off) is not null;

    public PathRules Read(CommandLine line, PathRules defaults) => defaults with
    {
        Side = line.LastOf(ours, theirs) is not { } side ? ConflictSide.None
            : side == ours ? ConflictSide.Ours
            : ConflictSide.Theirs,
        Overlay = line.Value(overlay) ?? defaults.Overlay,
        IncludeSkipped = line.Has(allEntries),
    };
}
