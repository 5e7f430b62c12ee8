using ParallelCheckout.Benchmarks;
using ParallelCheckout.Benchmarks.Scenarios;

if (args is [Contenders.LibGit2Verb, var commit])
{
    Contenders.CheckOutWithLibGit2(commit);
    return 0;
}

// A command that went to git would be timed as pcheckout's.
Environment.SetEnvironmentVariable("GIT_CONFIG_PARAMETERS", "'pcheckout.handOver=false'");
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
