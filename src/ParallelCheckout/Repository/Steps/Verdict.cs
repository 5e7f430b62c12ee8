namespace ParallelCheckout.Repository.Steps;

/// <summary>
/// How a command ends that waits for the user. It is in the journal so that <c>resume</c> ends alike.
/// </summary>
internal sealed record Verdict(HistoryOutcome Outcome, string Output, string Error) : Step
{
    public void Tell(Feedback feedback)
    {
        if (Output != "")
        {
            feedback.Print(Output, always: true);
        }

        if (Error != "")
        {
            feedback.Alert(Error);
        }
    }
}
