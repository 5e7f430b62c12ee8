using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Commit;

/// <summary>Ends a command that the user gave. It writes the journal, by which a failure is settled.</summary>
/// <param name="sideWork">No ref moves until this is done.</param>
internal sealed class CommandEnding(Workspace workspace, Transaction transaction, JournalHeader header, Task sideWork)
    : IndexEnding(workspace, transaction, header.Steps)
{
    public override Exception Fail(Exception failure, CheckedPlan plan, Applier applier)
    {
        if (!AreFilesDone && !IsRestore(plan.Plan) && StartedEmpty(plan) && applier.TryTakeBack())
        {
            Transaction.Forget();
            return Failures.Explain(failure, "Nothing was checked out.");
        }

        if (!Transaction.IsUnfinished)
        {
            return Failures.Explain(failure, "The files, the index and the branch are in place.");
        }

        if (IsRestore(plan.Plan))
        {
            Transaction.Forget();
            return Failures.Explain(failure, "Only some files were restored. Run the command again to finish.");
        }

        bool isUndone = failure is RefMovedException or FileChangedException
            && Recovery.TryGiveWay(Workspace, Transaction);
        return Failures.Explain(failure, isUndone ? "What this command had done is undone." : Recovery.Advice);
    }

    protected override void WriteJournal(CheckedPlan plan) =>
        Transaction.Record(file => JournalWriter.Write(file, header, plan.Actions));

    protected override void MoveRefs()
    {
        Task.WaitAny(sideWork);
        base.MoveRefs();
    }

    /// <summary>Half of a restore is a restore of fewer paths, so no lock need guard it.</summary>
    private bool IsRestore(Plan plan) =>
        plan.Edits is { Local: LocalChanges.Discard, IsWholeTree: false }
        && Steps.All(step => step is RunHook);

    /// <summary>There is no earlier state to guard in an empty work tree.</summary>
    private bool StartedEmpty(CheckedPlan plan) =>
        plan.Plan.Before.Entries.Length == 0
        && plan.InTheWay.Files.Count == 0
        && plan.Actions.Items(FileAction.Remove).Length == 0
        && Steps.All(step => step.Time != StepTime.BeforeFiles && step is not MoveSubmodule);
}
