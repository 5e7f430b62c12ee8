using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>Which of a plan's writes are still to be made. Workers may share it, each with items of its own.</summary>
internal sealed class PendingWrites(FileActions actions)
{
    private readonly bool[] isWritten = new bool[actions.Plan.Work.Length];
    private readonly bool[] isWithdrawn = new bool[actions.Plan.Work.Length];
    private readonly StatData[] stats = new StatData[actions.Plan.Work.Length];

    public bool Awaits(int item) => actions.Does(item, FileAction.Write) && !isWritten[item] && !isWithdrawn[item];

    public bool IsWritten(int item) => isWritten[item];

    public StatData StatOf(int item) => stats[item];

    public void Finish(int item, in StatData stat) => (isWritten[item], stats[item]) = (true, stat);

    public void Withdraw(int item) => (isWritten[item], isWithdrawn[item]) = (false, true);

    public void Renew(int item) => isWithdrawn[item] = false;

    /// <summary>Ends the use of this instance.</summary>
    public Written ToResult(List<Skip> lateSkips, int lostFiles, long bytes) =>
        new(isWritten, stats, lateSkips, lostFiles, bytes);
}
