using System.CommandLine;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using static ParallelCheckout.Cli.Commands.Abbreviations;

namespace ParallelCheckout.Cli.Commands;

/// <summary>Prints a shell's completion script, and answers that script's questions.</summary>
internal sealed class CompletionCommand : OwnCommand
{
    private static readonly string[] RefFolders = [RefNames.Heads, RefNames.Tags, RefNames.Remotes];

    private readonly Option word;

    public CompletionCommand()
        : base(
            "completion", "powershell|bash|zsh", "Print the script that completes commands, options and branch names.")
    {
        // The scripts put a colon first, since not every shell can pass an empty argument.
        word = Valued(":word", "List what can complete this word after the words that follow '--'.", "--word");
        word.Hidden = true;
    }

    protected override string[] Examples =>
    [
        "completion powershell | Out-String | Invoke-Expression",
        "completion bash >> ~/.bashrc",
        "completion zsh >> ~/.zshrc"
    ];

    protected override int Run(CommandLine line, Session session)
    {
        if (line.Value(word) is [':', .. var typed])
        {
            var matches = Candidates(line.Paths ?? [], typed, session.Invocation)
                .Where(candidate => candidate.StartsWith(typed, StringComparison.Ordinal));
            session.Terminal.Print(
                string.Concat(matches.Distinct().Order(StringComparer.Ordinal).Select(match => $"{match}\n")));
            return 0;
        }

        string shell = line.AllOperands(1, 1)[0];
        using var script = typeof(CompletionCommand).Assembly.GetManifestResourceStream($"Completion.{shell}")
            ?? throw line.Misuse($"There is no script for '{shell}'.");
        script.CopyTo(session.Terminal.Output);
        return 0;
    }

    // No candidates leaves the word to the shell, which then offers file names.
    private static IEnumerable<string> Candidates(string[] before, string typed, Invocation invocation)
    {
        switch (before)
        {
            case []:
                return CommandList.CreateAll().Select(command => command.Name).Concat(
                    AskGit(invocation, "--list-cmds=list-mainporcelain,others,nohelpers,alias,list-complete,config"));
            case ["-C", var folder, .. var rest]:
                return Candidates(
                    rest, typed, invocation with { Directory = Path.GetFullPath(folder, invocation.Directory) });
            case ["-c", var setting, .. var rest]:
                return Candidates(rest, typed, invocation with { Settings = [.. invocation.Settings, setting] });
        }

        if (before.Contains("--"))
        {
            return [];
        }

        if (CommandList.Find(before[0], asShim: false)?.Create() is not { } current)
        {
            // Only a built-in command knows this flag. An alias or a script might run instead.
            return typed.StartsWith('-') && AskGit(invocation, "--list-cmds=parseopt").Contains(before[0])
                ? AskGit(invocation, before[0], "--git-completion-helper").Where(flag => flag != "--")
                : [];
        }

        if (typed.StartsWith('-'))
        {
            return current.Options.Where(option => !option.Hidden).Select(option => option.Name);
        }

        // The help already says what belongs here: choices, a revision, or something else.
        string expected = current.OptionNamed(before[^1]) is { Arity.MinimumNumberOfValues: > 0, HelpName: { } value }
            ? value
            : current.OperandsUsage ?? "";
        return expected.Contains("rev", StringComparison.OrdinalIgnoreCase)
            || expected.Contains("branch", StringComparison.OrdinalIgnoreCase) ? ShortRefNames(invocation)
            : expected.Contains('|') && !expected.Contains(' ') ? expected.Split('|')
            : [];
    }

    private static List<string> ShortRefNames(Invocation invocation)
    {
        var repository = Repositories.Open(invocation);
        var names = RefFolders.SelectMany(
            folder => repository.Refs.List(folder).Select(found => found.Name[folder.Length..]))
            .ToList();

        // A remote's branch can be switched to by its own name.
        names.AddRange(repository.Refs.List(RefNames.Remotes).Select(found => found.Name.Split('/', 4)[^1]));
        return names;
    }
}
