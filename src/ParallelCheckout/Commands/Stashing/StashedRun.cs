using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Commands.Stashing;

/// <summary>What becomes of the changes in an autostash.</summary>
internal enum AutostashOutcome
{
    /// <summary>They wait for the command to be continued or given up.</summary>
    SetAside,
    Applied,

    /// <summary>They are back with conflicts, and also on the list of stashes.</summary>
    Conflicted,

    /// <summary>They are only on the list of stashes.</summary>
    Stored,
}

/// <summary>A command's edits with an autostash joined to them, and the steps to add to the command's own.</summary>
internal sealed record StashedRun(Edits Edits, Step[] Steps, AutostashOutcome Outcome)
{
    public GitPath[] Conflicts { get; init; } = [];

    public void Tell(Feedback feedback)
    {
        switch (Outcome)
        {
            case AutostashOutcome.Applied:
                feedback.Note("Applied autostash.");
                break;
            case AutostashOutcome.Conflicted:
                feedback.Warn(
                    "your local changes came back with conflicts:\n"
                        + $"{string.Concat(Conflicts.Select(path => $"\t{path}\n"))}"
                    + "They are also in a stash. Resolve the conflicts and run 'git stash drop', "
                    + "or put it off with 'git reset --hard' and a later 'git stash pop'.");
                break;
            case AutostashOutcome.Stored:
                feedback.Warn("Your changes are safe in the stash. 'git stash pop' brings them back.");
                break;
        }
    }
}
