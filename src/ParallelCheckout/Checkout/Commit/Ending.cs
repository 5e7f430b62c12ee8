using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.Naming;

namespace ParallelCheckout.Checkout.Commit;

/// <summary>
/// What a run does around the writing of its files, and what it leaves after a failure. A command, a recovery and an
/// export differ in nothing else. This one only changes files, beside the journal of an unfinished operation.
/// </summary>
internal class Ending(bool hasBegun = false)
{
    /// <summary>
    /// Whether a failure now would leave something behind, so that <see cref="Fail"/> must deal with it.
    /// </summary>
    public bool HasBegun { get; private set; } = hasBegun;

    /// <summary>The last thing before the first change, which need not be one of the plan's own.</summary>
    public virtual void Record(CheckedPlan plan) => HasBegun = true;

    /// <summary>The last thing before the plan's actions, once all its content is there.</summary>
    public virtual void Begin(CheckedPlan plan) => Record(plan);

    /// <param name="skips">All that is skipped, the late ones included.</param>
    public virtual void Commit(CheckedPlan plan, Written written, List<Skip> skips)
    {
    }

    public virtual void RunHooks()
    {
    }

    /// <summary>Leaves things in the best state that it can, and returns the failure to report.</summary>
    public virtual Exception Fail(Exception failure, CheckedPlan plan, Applier applier) =>
        Failures.Explain(failure, Recovery.Advice);
}

/// <summary>An export has no index, so it ends with its files, or with none.</summary>
internal sealed class ExportEnding : Ending
{
    public override Exception Fail(Exception failure, CheckedPlan plan, Applier applier) =>
        failure is OperationCanceledException
            ? failure
            : Failures.Explain(failure, applier.TryTakeBack() ? "Nothing was exported." : "The export is incomplete.");
}
