using ParallelCheckout.Naming;
using ParallelCheckout.Repository;

namespace ParallelCheckout.SkippedPaths;

/// <summary>
/// Learns whether a git that has the user's terminal failed on a skipped name, from the errors in its trace.
/// The trace lies in a folder that goes afterwards, so a child that lives on cannot write it again.
/// </summary>
internal sealed class GitErrors : IDisposable
{
    private const string Target = "GIT_TRACE2", Brief = "GIT_TRACE2_BRIEF";

    private readonly string gitDirectory;
    private readonly string? folder;
    private readonly string? brief = Environment.GetEnvironmentVariable(Brief);

    /// <summary>A trace that the user has asked for comes first.</summary>
    public GitErrors(IRepository repository)
    {
        gitDirectory = repository.Layout.GitDirectory;
        if (Environment.GetEnvironmentVariable(Target) is null
            && repository.Config.Get("trace2.normalTarget") is null
            && Directory.Exists(Path.GetTempPath()))
        {
            folder = Directory.CreateTempSubdirectory("pcheckout-").FullName;
            Environment.SetEnvironmentVariable(Target, Path.Join(folder, "trace"));
            Environment.SetEnvironmentVariable(Brief, "1");
        }
    }

    /// <summary>The cause and the cure; null if no error named a skipped path.</summary>
    public string? Explain()
    {
        var list = SkipList.Read(gitDirectory);

        // A path stands in quotes, or on a line of its own after a tab.
        var named = (folder is null ? "" : TextFiles.Read(Path.Join(folder, "trace")) ?? "")
            .Split('\n')
            .SelectMany(line => line.StartsWith("error ", StringComparison.Ordinal) ? line.Split('\'')[1..]
                : line.StartsWith('\t') ? [line.Trim()]
                : []);
        return named.Select(text => list.Get(GitPath.From(text))).FirstOrDefault(found => found is not null) is { } skip
            ? $"git failed on '{skip.Path}', which is skipped because {skip.Fault.Describe(skip.Holder)}. "
                + "Use pcheckout's own forms of switch, merge, pull, rebase, stash and edit, which its --help lists."
            : null;
    }

    public void Dispose()
    {
        if (folder is not null)
        {
            Environment.SetEnvironmentVariable(Target, null);
            Environment.SetEnvironmentVariable(Brief, brief);
            try
            {
                Directory.Delete(folder, recursive: true);
            }
            catch (IOException)
            {
                // On Windows a git that lives on in the background holds the trace. The command has not failed.
            }
        }
    }
}
