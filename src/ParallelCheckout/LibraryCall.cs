using System.Text;

namespace ParallelCheckout;

/// <summary>One call to <see cref="PCheckout"/>. It keeps, for the result, what a terminal would have shown.</summary>
internal sealed class LibraryCall : Feedback
{
    private const int MostOutputBytes = 64 * 1024;

    private readonly List<string> warnings = [];
    private readonly List<byte> relayed = [];
    private readonly IProgress<CheckoutProgress>? progress;
    private readonly Invocation invocation;

    public LibraryCall(
        string directory,
        CheckoutOptions? options,
        IProgress<CheckoutProgress>? progress,
        CancellationToken cancellation)
    {
        options ??= new();
        ArgumentOutOfRangeException.ThrowIfLessThan(options.Workers ?? 1, 1, nameof(options.Workers));
        this.progress = progress;
        invocation = new Invocation
        {
            Directory = directory.Length == 0 ? directory : Path.GetFullPath(directory),
            Workers = options.Workers,
            DryRun = options.DryRun,
            Settings = options.Settings,
            Feedback = this,
            Cancellation = cancellation,
        };
    }

    public override bool ShowsProgress => progress is not null;

    public T Run<T>(Func<Invocation, T> command)
    {
        // The search for a repository goes upward, so a mistyped path could find another one.
        if (!Directory.Exists(invocation.Directory))
        {
            throw CheckoutException.Fatal($"There is no folder '{invocation.Directory}'.");
        }

        try
        {
            var result = command(invocation);
            if (result is CheckoutReport report)
            {
                (report.Hooks, report.Warnings, report.ProgramOutput) = (Hooks, warnings, Output());
            }

            return result;
        }
        catch (CheckoutException failure)
        {
            (failure.Hooks, failure.ProgramOutput) = (Hooks, Output());
            throw;
        }
    }

    /// <summary>
    /// On a thread of its own, as the work blocks for long. A cancelled call always ends as cancelled.
    /// </summary>
    public Task<T> RunAsync<T>(Func<Invocation, T> command)
    {
        var token = invocation.Cancellation;
        return Task.Factory.StartNew(
            RunToEnd,
            token,
            TaskCreationOptions.LongRunning | TaskCreationOptions.DenyChildAttach,
            TaskScheduler.Default);

        T RunToEnd()
        {
            try
            {
                return Run(command);
            }
            catch (CheckoutException failure) when (token.IsCancellationRequested)
            {
                throw new OperationCanceledException(failure.Message, failure, token);
            }
            catch (Exception failure) when (failure is IOException or UnauthorizedAccessException)
            {
                throw CheckoutException.Fatal(failure.Message, failure);
            }
        }
    }

    public override void Alert(string message) => Warn(message);

    public override void Warn(string message)
    {
        lock (warnings)
        {
            warnings.Add(message);
        }
    }

    public override void Relay(ReadOnlySpan<byte> output)
    {
        lock (relayed)
        {
            relayed.AddRange(output);
            relayed.RemoveRange(0, Math.Max(relayed.Count - MostOutputBytes, 0));
        }
    }

    public override void Progress(ProgressState state) =>
        progress?.Report(new CheckoutProgress(state.Title, state.Files, state.TotalFiles, state.Bytes));

    private string Output()
    {
        lock (relayed)
        {
            return Encoding.UTF8.GetString([.. relayed]);
        }
    }
}
