namespace ParallelCheckout.Threading;

/// <summary>Runs work on a thread of its own: the shared pool grows too slowly for work that blocks.</summary>
internal static class Background
{
    public static Task Run(Action work) =>
        Task.Factory.StartNew(work, CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default);

    public static Task<T> Run<T>(Func<T> work) =>
        Task.Factory.StartNew(work, CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default);
}
