using ParallelCheckout.Objects;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Repository.History;

internal sealed class GitProgramHistory(IRepository repository) : IHistory
{
    public ObjectId Resolve(string revision)
    {
        var result = ChildProcess.Run(repository.Git("rev-parse", "--quiet", "--verify", "--end-of-options", revision));
        return result.ExitCode == 0 && ObjectId.TryParse(result.Output.TrimEnd(), out var id) ? id : default;
    }

    public IReadOnlyList<ObjectId> MergeBases(ObjectId first, ObjectId second)
    {
        var result = ChildProcess.Run(repository.Git("merge-base", "--all", first.ToString(), second.ToString()));
        return result.ExitCode == 1
            ? []
            : Array.ConvertAll(result.OrThrow("compare two commits").Lines, line => ObjectId.Parse(line));
    }

    public bool IsHeld(ObjectId commit, ObjectId alsoBy)
    {
        string[] holders = alsoBy.IsNone ? ["--glob=refs/*"] : ["--glob=refs/*", alsoBy.ToString()];
        return ChildProcess.Run(repository.Git(["rev-list", "-1", commit.ToString(), "--not", .. holders, "--"]))
            .OrThrow("look for a commit").Output.Length == 0;
    }
}
