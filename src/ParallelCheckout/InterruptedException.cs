namespace ParallelCheckout;

/// <summary>A cancellation whose message says how the command goes on.</summary>
internal sealed class InterruptedException(string message, OperationCanceledException cause)
    : OperationCanceledException(message, cause, cause.CancellationToken);
