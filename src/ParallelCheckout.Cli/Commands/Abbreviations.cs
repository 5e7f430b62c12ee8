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
        gitsNames ??= AskGit();
        var gits = gitsNames.Where(Fits).Select(command.OptionNamed).Distinct().ToList();
        return gitsNames.Length > 0 && (gits.Count > 0 ? gits : [.. ours]) is [var only] ? only : null;
    }

    private string[] AskGit()
    {
        if (Programs.Find("git") is null)
        {
            return [];
        }

        // Each action of these commands has flags of its own.
        bool hasAction = words is ["worktree" or "stash" or "sparse-checkout", not ['-', ..], ..];
        var start = Programs.Git(
            invocation.Directory, [], [.. words[..(hasAction ? 2 : 1)], "--git-completion-helper-all"]);

        // Most commands list their flags only once they have found a repository, which these may name.
        foreach (string name in (string[])["GIT_DIR", "GIT_WORK_TREE"])
        {
            if (Environment.GetEnvironmentVariable(name) is { } place)
            {
                start.Environment[name] = place;
            }
        }

        string[] listed = ChildProcess.Run(start).Output.TrimEnd().Split(' ');
        return [.. listed.Where(name => name.StartsWith('-')).Select(name => name.TrimEnd('='))];
    }
}
