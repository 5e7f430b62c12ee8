using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Commands.Stashing;

internal static class GitStatus
{
    /// <summary>What <c>git status</c> prints in the start folder. Git is told to leave the index as it is.</summary>
    public static string Text(IRepository repository, bool forColourTerminal)
    {
        string? wish = repository.Config.Get("color.status") ?? repository.Config.Get("color.ui");
        bool hasColour = forColourTerminal && (wish is null || (wish != "never" && GitConfig.ParseBool(wish) != false));
        var git = repository.Git(
            [.. hasColour ? ["-c", "color.status=always"] : Array.Empty<string>(), "--no-optional-locks", "status"]);
        git.Environment["GIT_DIR"] = repository.Layout.GitDirectory;
        git.Environment["GIT_WORK_TREE"] = repository.Layout.WorkTree;
        git.WorkingDirectory = Path.Join(repository.Layout.WorkTree, repository.Layout.Prefix.ToText());
        return ChildProcess.Run(git).Output;
    }
}
