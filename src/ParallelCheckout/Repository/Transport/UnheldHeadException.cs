using ParallelCheckout.Processes;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Repository.Transport;

/// <summary>
/// Git has given a clone up at the very end, as it could make no file for the branch that was to be checked out.
/// </summary>
internal sealed class UnheldHeadException : IOException
{
    /// <summary>Runs a clone, and after this failure another of the branch's commit alone.</summary>
    public static T Retry<T>(CloneSource source, Invocation invocation, Func<CloneSource, T> clone)
    {
        try
        {
            return clone(source);
        }
        catch (UnheldHeadException)
        {
            var usage = ChildProcess.Run(Programs.Git(invocation.Directory, [], "clone", "-h"));
            if (!usage.Output.Contains("revision <", StringComparison.Ordinal))
            {
                throw CheckoutException.Fatal(
                    "the volume cannot hold the name of the branch that was to be checked out. "
                    + "Clone another with -b, or update git to 2.49.");
            }

            string tip = source.Value("--branch") is { } name ? RefNames.Heads + name : RefNames.Head;
            return clone(source with
            {
                Options = [.. source.Options.Where(option => option.Name != "--branch"), new("--revision", tip)],
                IsDetached = true,
            });
        }
    }
}
