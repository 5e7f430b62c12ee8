namespace ParallelCheckout.Checkout.Apply;

/// <summary>Counts files and bytes for all workers, and passes the count on ten times a second.</summary>
internal sealed class ProgressMeter(Feedback feedback, long totalFiles)
{
    private const string Title = "Updating files";
    private const int IntervalMilliseconds = 100;

    private readonly bool isShown = feedback.ShowsProgress;
    private long files;
    private long bytes;
    private long due;

    public long Bytes => Volatile.Read(ref bytes);

    public void AddBytes(long count)
    {
        Interlocked.Add(ref bytes, count);
        Show();
    }

    public void AddFile()
    {
        if (isShown)
        {
            Interlocked.Increment(ref files);
            Show();
        }
    }

    public void Finish()
    {
        due = 0;
        Show();
        feedback.ProgressDone();
    }

    private void Show()
    {
        if (isShown && totalFiles > 0 && Environment.TickCount64 is var now && Volatile.Read(ref due) is var then
            && now >= then && Interlocked.CompareExchange(ref due, now + IntervalMilliseconds, then) == then)
        {
            feedback.Progress(new ProgressState(Title, Volatile.Read(ref files), totalFiles, Bytes));
        }
    }
}
