using ParallelCheckout;

if (args is not [var repository, var revision])
{
    Console.Error.WriteLine("usage: Switch REPOSITORY REVISION");
    return (int)FailureKind.Usage;
}

try
{
    var report = PCheckout.Checkout(repository, revision);
    Console.WriteLine($"Wrote {report.FilesWritten} files and removed {report.FilesRemoved}.");
    foreach (var skipped in report.Skipped)
    {
        Console.WriteLine($"Skipped {skipped.Path}: {skipped.Detail}");
    }

    return 0;
}
catch (CheckoutException failure)
{
    Console.Error.WriteLine(failure.Message);
    return (int)failure.Kind;
}
