using System.CommandLine;
using ParallelCheckout.Commands;

namespace ParallelCheckout.Cli.Commands;

/// <summary>The options that <c>checkout</c> and <c>switch</c> share.</summary>
internal sealed class BranchOptions(Subcommand command, Option create, Option reset, Option force)
{
    private readonly Option detach = command.Flag("Detach HEAD at the commit.", "--detach", "-d");
    private readonly Toggle track = command.Toggle(
        "Make the start point the new branch's upstream; =inherit copies its upstream.", "--track", "-t");

    // A value that must follow "=" is, to the parser, another flag.
    private readonly Option trackDirect = command.Flag(null, "--track=direct"),
        trackInherit = command.Flag(null, "--track=inherit");
    private readonly Toggle guess = command.Toggle(
        "Take an unknown name for a remote's branch (the default).", "--guess");
    private readonly Option anyWorktree = command.Flag(
        "Allow a branch that another worktree has checked out.", "--ignore-other-worktrees");

    public SwitchRequest Read(CommandLine line)
    {
        if (line.Has(create) && line.Has(reset))
        {
            throw CheckoutException.Fatal($"Give {create.Name} or {reset.Name}, not both.");
        }

        var tracking = line.LastOf(track.On, track.Off, trackDirect, trackInherit);
        return new SwitchRequest
        {
            NewBranch = line.Value(create) ?? line.Value(reset),
            ResetsBranch = line.Has(reset),
            Detach = line.Has(detach),
            Force = line.Has(force),
            Tracking = tracking is null ? TrackMode.AsConfigured
                : tracking == track.Off ? TrackMode.Never
                : tracking == trackInherit ? TrackMode.Inherit
                : TrackMode.Direct,
            Guess = line.Value(guess),
            IgnoreOtherWorktrees = line.Has(anyWorktree),
        };
    }
}
