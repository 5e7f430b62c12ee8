using ParallelCheckout;

if (args is not [var repository, var revision])
{
    Console.Error.WriteLine("usage: Switch REPOSITORY REVISION");
    return (int)FailureKind.Usage;
}

using var stop = new CancellationTokenSource();
Console.CancelKeyPress += (_, press) =>
{
    press.Cancel = true;
    stop.Cancel();
};
var progress = new Progress<CheckoutProgress>(now => Console.Error.WriteLine($"{now.Step}: {now.Done} of {now.Total}"));

try
{
    var report = await PCheckout.CheckoutAsync(repository, revision, progress: progress, cancellationToken: stop.Token);
    Console.WriteLine($"Wrote {report.FilesWritten} files and removed {report.FilesRemoved}.");
    foreach (var skipped in report.Skipped)
    {
        Console.WriteLine($"Skipped {skipped.Path}: {skipped.Detail}");
    }

    foreach (var hook in report.Hooks.Where(hook => hook.ExitCode != 0))
    {
        Console.WriteLine($"The {hook.Name} hook failed with {hook.ExitCode}.");
    }

    return 0;
}
catch (OperationCanceledException cancelled)
{
    // An inner exception means that files had begun to change.
    if (cancelled.InnerException is CheckoutException)
    {
        await PCheckout.AbortAsync(repository, progress: progress);
    }

    Console.Error.WriteLine("Cancelled; the work tree is as it was.");
    return 130;
}
catch (CheckoutException failure) when (failure.Refusals is [_, ..] refusals)
{
    foreach (var refusal in refusals)
    {
        Console.Error.WriteLine($"{refusal.Kind}: {string.Join(", ", refusal.Paths)}. {refusal.Cure}");
    }

    return (int)failure.Kind;
}
catch (CheckoutException failure)
{
    Console.Error.WriteLine(failure.Message);
    return (int)failure.Kind;
}
