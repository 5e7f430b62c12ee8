using ParallelCheckout.Benchmarks;
using ParallelCheckout.Benchmarks.Scenarios;

if (args is [Contenders.LibGit2Verb, var commit])
{
    Contenders.CheckOutWithLibGit2(commit);
    return 0;
}

return Settings.Parse(args, settings =>
{
    try
    {
        return Session.Run(settings);
    }
    catch (Exception failure) when (failure is IOException or UnauthorizedAccessException)
    {
        Console.Error.WriteLine(failure.Message);
        return 1;
    }
});
