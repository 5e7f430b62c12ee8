using System.Text;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Repository.Config;

/// <summary>
/// The commands that a user has named in the settings, as git-config(1) describes them under alias.*.
/// </summary>
internal static class Aliases
{
    /// <summary>What the name stands for; null if it is no alias, or one for the shell, or a malformed one.</summary>
    public static List<string>? Words(GitConfig config, string name)
    {
        string? text = config.Entries.LastOrDefault(entry => entry.Key == $"alias.{name}.command"
            || entry.Key.Equals($"alias.{name}", StringComparison.OrdinalIgnoreCase))?.Value;
        return text is null or ['!', ..] ? null : Split(text);
    }

    /// <summary>A command of git's, built in or on PATH, wins over an alias of the same name.</summary>
    public static bool AnyIsHiddenByCommand(List<string> names, Invocation invocation)
    {
        if (Programs.Find("git") is null)
        {
            return false;
        }

        var git = Programs.Git(invocation.Directory, [], "--list-cmds=main,others");
        GitForWindowsLayout.SkipLauncher(git);
        string?[] folders = [Programs.ExecPath, .. git.Environment["PATH"]!.Split(Path.PathSeparator)];
        bool HasFile(string name) => folders.Select(folder => Path.Join(folder, $"git-{name}"))
            .Any(file => File.Exists(file) || (OperatingSystem.IsWindows() && File.Exists($"{file}.exe")));

        // Most installations have a file for each built-in command too. Only the others need asking.
        return (!HasFile("add") || names.Exists(HasFile)) && ChildProcess.Run(git).Lines.Any(names.Contains);
    }

    /// <summary>Parts at spaces, with a shell's quotes and backslashes. Null if one of these is left open.</summary>
    public static List<string>? Split(string text)
    {
        List<string> words = [];
        var word = new StringBuilder();
        char? quote = null;
        for (int i = 0; i < text.Length; i++)
        {
            char letter = text[i];
            if (quote is null && IsSpace(letter))
            {
                words.Add(word.ToString());
                word.Clear();
                while (i + 1 < text.Length && IsSpace(text[i + 1]))
                {
                    i++;
                }
            }
            else if (letter == quote || (quote is null && letter is '\'' or '"'))
            {
                quote = quote is null ? letter : null;
            }
            else if (letter != '\\' || quote == '\'')
            {
                word.Append(letter);
            }
            else if (++i < text.Length)
            {
                word.Append(text[i]);
            }
            else
            {
                return null;
            }
        }

        return quote is null ? [.. words, word.ToString()] : null;
    }

    private static bool IsSpace(char letter) => letter is ' ' or '\t' or '\n' or '\r';
}
