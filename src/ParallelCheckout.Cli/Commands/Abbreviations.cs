using System.CommandLine;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Cli.Commands;

/// <summary>
/// Finds the option whose long name was cut short. Git's flags decide, those that pcheckout lacks included: otherwise
/// "--ff" would be taken for "--ff-only". They differ by version, so git is asked.
/// </summary>
internal sealed class Abbreviations(Subcommand command, string[] words, Invocation invocation)
{
    private string[]? gitsNames;

    /// <summary>The words of git's answer about its commands or their flags; none without git.</summary>
    public static string[] AskGit(Invocation invocation, params string[] question)
    {
        if (Programs.Find("git") is null)
        {
            return [];
        }

        // Most commands list their flags only once they have found a repository, which these may name.
        var start = Programs.Git(invocation.Directory, invocation.Settings, question);
        foreach (string name in (string[])["GIT_DIR", "GIT_WORK_TREE"])
        {
            if (Environment.GetEnvironmentVariable(name) is { } place)
            {
                start.Environment[name] = place;
            }
        }

        return ChildProcess.Run(start).Output.Split([' ', '\n'], StringSplitOptions.RemoveEmptyEntries);
    }

    /// <summary>Null if no option starts so, or several, or only one that pcheckout lacks.</summary>
    public Option? Find(string start)
    {
        bool Fits(string name) => name.StartsWith(start, StringComparison.Ordinal);

        var ours = command.Options.Where(option => Fits(option.Name) || option.Aliases.Any(Fits)).ToList();
        if (ours.Count == 0 || start.Length <= "--".Length)
        {
            return null;
        }

        if (!CommandList.IsAlsoGits(command.Name))
        {
            return ours is [var own] ? own : null;
        }

        // Outside a repository, or without git, there is no answer.
        gitsNames ??= GitsNames();
        var gits = gitsNames.Where(Fits).Select(command.OptionNamed).Distinct().ToList();
        return gitsNames.Length > 0 && (gits.Count > 0 ? gits : [.. ours]) is [var only] ? only : null;
    }

    private string[] GitsNames()
    {
        // Each action of these commands has flags of its own.
        bool hasAction = words is ["worktree" or "stash" or "sparse-checkout", not ['-', ..], ..];
        string[] listed = AskGit(invocation, [.. words[..(hasAction ? 2 : 1)], "--git-completion-helper-all"]);
        return [.. listed.Where(name => name.StartsWith('-')).Select(name => name.TrimEnd('='))];
    }
}
