using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Commands.History;

/// <summary>The message of a commit that copies or reverts another.</summary>
internal sealed class PickMessages
{
    private const string RevertStart = "Revert \"";

    private readonly IRepository repository;
    private readonly PickRules rules;
    private readonly Trailers trailers;

    public PickMessages(IRepository repository, PickRules rules)
    {
        (this.repository, this.rules) = (repository, rules);
        Rules = new MessageRules(repository.Config, rules.Options.Cleanup);
        trailers = new Trailers(repository, Rules);
    }

    public MessageRules Rules { get; }

    private bool UsesReference => rules.UsesReference ?? repository.Config.GetBool("revert.reference") ?? false;

    public string Draft(CommitInfo commit, ObjectId parent)
    {
        string message = rules.Kind == PickKind.Revert ? OfRevert(commit, parent) : commit.Message;
        message = rules.RecordsOrigin ? trailers.AddOrigin(message, commit.Id) : message;
        return rules.Options.SignOff == true ? trailers.SignOff(message) : message;
    }

    /// <summary>A message that nothing was added to is copied as it is.</summary>
    public string Clean(string message)
    {
        bool isExtended = rules.RecordsOrigin || rules.Options.SignOff == true;
        var mode = Rules.Chosen ?? (isExtended ? Cleanup.Whitespace : Cleanup.Verbatim);
        return Rules.Clean(message, mode == Cleanup.Scissors ? Cleanup.Whitespace : mode);
    }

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
