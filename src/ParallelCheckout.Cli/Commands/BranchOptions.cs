using System.CommandLine;
using ParallelCheckout.Commands.Switching;

namespace ParallelCheckout.Cli.Commands;

/// <summary>The options that <c>checkout</c> and <c>switch</c> share.</summary>
/// <param name="forces">--force, then any flag that discards only the changes to tracked files.</param>
internal sealed class BranchOptions(Subcommand command, Option create, Option reset, params Option[] forces)
{
    private readonly Option detach = command.Flag("Detach HEAD at the commit.", "--detach", "-d");
    private readonly Option track = command.Optional(
        "direct|inherit",
        "Make the start point the new branch's upstream; =inherit copies its upstream.",
        "--track",
        "-t");
    private readonly Option noTrack = command.Flag("The opposite of --track.", "--no-track");
    private readonly Toggle guess = command.Toggle(
        "Take an unknown name for a remote's branch (the default).", "--guess");
    private readonly Option anyWorktree = command.Flag(
        "Allow a branch that another worktree has checked out.", "--ignore-other-worktrees");
    private readonly Option orphan = command.Valued("name", "Start this branch with no history.", "--orphan");
    private readonly MergeOptions merge = new(command, "Merge local changes that are in the way into the target.");

    public SwitchRequest Read(CommandLine line)
    {
        if (Array.FindAll([create, reset, orphan], line.Has) is [var one, var another, ..])
        {
            throw CheckoutException.Fatal($"options '{one.Name}' and '{another.Name}' cannot be used together.");
        }

        var (merges, style) = merge.Read(line);
        if (merges && forces.Any(line.Has))
        {
            throw CheckoutException.Fatal("--force throws away the changes that --merge would keep. Give one of them.");
        }

        return new SwitchRequest
        {
            NewBranch = line.Value(create) ?? line.Value(reset) ?? line.Value(orphan),
            IsOrphan = line.Has(orphan),
            Merges = merges,
            ConflictStyle = style,
            ResetsBranch = line.Has(reset),
            Detach = line.Has(detach),
            Force = forces.Any(line.Has),
            ProtectsUntracked = !line.Has(forces[0]),
            Tracking = Tracking(line),
            Guess = line.Value(guess),
            IgnoreOtherWorktrees = line.Has(anyWorktree),
        };
    }

    private TrackMode Tracking(CommandLine line)
    {
        var mode = line.Choice(track) == "inherit" ? TrackMode.Inherit : TrackMode.Direct;
        return line.LastOf(track, noTrack) switch
        {
            null => TrackMode.AsConfigured,
            var last => last == track ? mode : TrackMode.Never,
        };
    }
}
