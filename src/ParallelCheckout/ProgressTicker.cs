namespace ParallelCheckout;

/// <summary>Shows progress by the clock until it is disposed, since one download can take minutes.</summary>
internal sealed class ProgressTicker : IDisposable
{
    private const int IntervalMilliseconds = 100;

    private readonly TaskCompletionSource stop = new();
    private readonly Thread thread;

    private ProgressTicker(Feedback feedback, Func<ProgressState> measure)
    {
        thread = new Thread(() =>
        {
            do
            {
                feedback.Progress(measure());
            }
            while (!stop.Task.Wait(IntervalMilliseconds));

            feedback.Progress(measure());
            feedback.ProgressDone();
        });
        thread.Start();
    }

    public static ProgressTicker? Start(Feedback feedback, Func<ProgressState> measure) =>
        feedback.ShowsProgress ? new(feedback, measure) : null;

    public void Dispose()
    {
        stop.TrySetResult();
        thread.Join();
    }
}
