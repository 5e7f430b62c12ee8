using System.Globalization;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Repository.History;

internal sealed class GitProgramHistory(IRepository repository)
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

    public int CountUnheld(ObjectId commit, ObjectId alsoBy)
    {
        string[] holders = alsoBy.IsNone ? ["--glob=refs/*"] : ["--glob=refs/*", alsoBy.ToString()];
        return Count([commit.ToString(), "--not", .. holders])[0];
    }

    public (int Ahead, int Behind) Divergence(ObjectId ours, ObjectId theirs)
    {
        int[] sides = Count(["--left-right", $"{ours}...{theirs}"]);
        return (sides[0], sides[1]);
    }

    private int[] Count(string[] commits)
    {
        var result = ChildProcess.Run(repository.Git(["rev-list", "--count", .. commits, "--"]))
            .OrThrow("count commits");
        return Array.ConvertAll(result.Output.Split('\t'), number => int.Parse(number, CultureInfo.InvariantCulture));
    }
}
