using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Checkout;

/// <summary>
/// Words a failure that came after the first change: the cause, its cure, and the state that things are in.
/// </summary>
internal static class Failures
{
    public static CheckoutException Explain(Exception failure, string state)
    {
        var kind = failure switch
        {
            CheckoutException known => known.Kind,
            FileSystemException or FileChangedException or RefMovedException or OperationCanceledException =>
                FailureKind.Refused,
            _ => FailureKind.Fatal,
        };
        string cure = (failure as FileSystemException)?.Error switch
        {
            FileError.NoSpace => " Free some space on the volume.",
            FileError.Denied => " Check the permissions of the file and its folder.",
            FileError.Exists or FileError.Blocked => " Something else has taken its place.",
            _ => "",
        };
        string cause = failure is OperationCanceledException ? "interrupted" : failure.Message.TrimEnd('.');
        var explained = new CheckoutException(kind, $"{cause}.{cure}\n{state}", failure);
        return failure switch
        {
            FileChangedException file =>
                explained.Because(RefusalKind.ChangedMeanwhile, [file.Path], FileChangedException.Cure),
            RefMovedException => explained.Because(RefusalKind.ChangedMeanwhile, [], RefMovedException.Cure),
            _ => explained,
        };
    }
}
