using ParallelCheckout.Naming;
using ParallelCheckout.Repository;

namespace ParallelCheckout.SkippedPaths;

/// <summary>
/// Learns whether a git that has the user's terminal failed on a skipped name, from the errors in its trace.
/// The trace lies in a folder that goes afterwards, so a child that lives on cannot write it again.
/// </summary>
internal static class GitErrors
{
    private const string Target = "GIT_TRACE2", Brief = "GIT_TRACE2_BRIEF";

    /// <summary>Runs git. A trace that the user has asked for comes first.</summary>
    public static (int ExitCode, string Trace) Watch(IRepository repository, Func<int> git)
    {
        string folder = "";
        if ((Environment.GetEnvironmentVariable(Target) ?? repository.Config.Get("trace2.normalTarget")) is not null
            || !Succeeds(() => folder = Directory.CreateTempSubdirectory("pcheckout-").FullName))
        {
            return (git(), "");
        }

        try
        {
            Environment.SetEnvironmentVariable(Target, Path.Join(folder, "trace"));
            Environment.SetEnvironmentVariable(Brief, "1");
            int exitCode = git();
            return (exitCode, exitCode == 0 ? "" : TextFiles.Read(Path.Join(folder, "trace")) ?? "");
        }
        finally
        {
            // On Windows a git that lives on in the background holds the trace.
            Environment.SetEnvironmentVariable(Target, null);
            Succeeds(() => Directory.Delete(folder, recursive: true));
        }
    }

    /// <summary>The cause and the cure; null if no error names a path that is skipped, or would be.</summary>
    public static string? Explain(string trace, PathMap<Skip> list)
    {
        // A path stands in quotes, or on a line of its own after a tab.
        var skips =
            from line in trace.Split('\n')
            where line.StartsWith("error ", StringComparison.Ordinal) || line.StartsWith('\t')
            from path in (line[0] == '\t' ? [line.Trim()] : line.Split('\'')[1..]).Select(GitPath.From)
            let fault = line.StartsWith("error invalid path", StringComparison.Ordinal) ? WindowsNames.Fault(path) : 0
            select list.Get(path) ?? (fault == NameFault.None ? null : new Skip(path, fault));
        return skips.FirstOrDefault(found => found is not null) is { } skip
            ? $"git failed on '{skip.Path}', which pcheckout skips because {skip.Fault.Describe(skip.Holder)}. "
                + "Use the commands and flags that 'pcheckout --help' lists, and 'pcheckout edit' to change it."
            : null;
    }

    /// <summary>An explanation is not worth failing git's command for.</summary>
    private static bool Succeeds(Action action)
    {
        try
        {
            action();
            return true;
        }
        catch (Exception failure) when (failure is IOException or UnauthorizedAccessException)
        {
            return false;
        }
    }
}
