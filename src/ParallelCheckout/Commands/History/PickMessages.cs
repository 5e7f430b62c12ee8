using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Commands.History;

/// <summary>The message of a commit that copies or reverts another, and those for the user when that stops.</summary>
internal sealed class PickMessages(IRepository repository, Commits commits, HistoryOptions options)
{
    private const string RevertStart = "Revert \"";

    public MessageRules Rules { get; } = new(repository.Config, options.Cleanup);

    /// <summary>For a message that no editor sees. One that nothing was added to is copied as it is.</summary>
    public Cleanup Mode => Rules.Chosen switch
    {
        null => options.RecordsOrigin || options.SignOff ? Cleanup.Whitespace : Cleanup.Verbatim,
        Cleanup.Scissors => Cleanup.Whitespace,
        var chosen => chosen.Value,
    };

    private Trailers Trailers => field ??= new(repository, commits, Rules);

    private bool UsesReference => options.UsesReference ?? repository.Config.GetBool("revert.reference") ?? false;

    private string WaysOut =>
        $"'pcheckout {options.Command} --skip' leaves this commit out, and --abort goes back to the start.";

    public string Draft(Instruction line, ObjectId parent)
    {
        var commit = line.Commit!;
        string message = line.Verb == Verb.Revert ? OfRevert(commit, parent) : commit.Message;
        return SignedOff(options.RecordsOrigin ? Trailers.AddOrigin(message, commit.Id) : message);
    }

    public string SignedOff(string message) => options.SignOff ? Trailers.SignOff(message) : message;

    public string OfConflict(Instruction line, string shortId)
    {
        return $"error: could not {(line.Verb == Verb.Revert ? "revert" : "apply")} {shortId}... {line.Commit!.Subject}"
            + "\nhint: "
            + (options.IsRebase ? GitPhrases.ResolveConflicts : "After resolving the conflicts, mark them with")
            + "\nhint: 'git add' or 'git rm'"
            + (options.NoCommit ? "." : $", then run 'pcheckout {options.Command} --continue'.\nhint: {WaysOut}")
            + (options.IsRebase ? $"\nCould not apply {shortId}... {line.Text}" : "");
    }

    public string OfEmpty(Instruction line) => line.Verb switch
    {
        Verb.Revert => "The revert would change nothing.\n'git commit",
        Verb.Fixup or Verb.Squash => "With this the commit would be empty.\n'git commit --amend",
        _ => $"{GitPhrases.PickIsEmpty}\n'git commit",
    } + $" --allow-empty' commits it all the same.\n{WaysOut}";

    private string OfRevert(CommitInfo commit, ObjectId parent)
    {
        string reversal = commit.Parents.Length > 1 ? $", reversing\nchanges made to {Name(parent)}" : "";
        return $"{RevertTitle(commit.Subject)}\n\nThis reverts commit {Name(commit.Id)}{reversal}.\n";
    }

    private string RevertTitle(string subject)
    {
        if (UsesReference)
        {
            return $"{Rules.Comment} *** SAY WHY WE ARE REVERTING ON THE TITLE LINE ***";
        }

        bool revertsRevert = subject.StartsWith(RevertStart, StringComparison.Ordinal)
            && !subject.StartsWith(RevertStart + RevertStart, StringComparison.Ordinal);
        return revertsRevert ? $"Reapply \"{subject[RevertStart.Length..]}" : $"{RevertStart}{subject}\"";
    }

    private string Name(ObjectId commit) => UsesReference
        ? ChildProcess.Run(repository.Git("rev-list", "-1", "--pretty=reference", commit.ToString(), "--"))
            .OrThrow("describe a commit").Lines[^1]
        : commit.ToString();
}
