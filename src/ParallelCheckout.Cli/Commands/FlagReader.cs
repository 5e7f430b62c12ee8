using System.CommandLine;

namespace ParallelCheckout.Cli.Commands;

/// <summary>An option as it was given, with its value if it had one.</summary>
internal sealed record FlagUse(Option Option, string? Value = null);

/// <summary>
/// Parts a command line into flags and operands by git's rules (gitcli(7)), which are not System.CommandLine's:
/// a value may start with a dash, an optional value must be attached, and a long name may be cut short.
/// </summary>
internal sealed class FlagReader
{
    private readonly Subcommand command;
    private readonly Abbreviations abbreviations;
    private readonly Queue<string> rest;

    /// <param name="words">The command's name, then its arguments.</param>
    public FlagReader(Subcommand command, string[] words, Invocation invocation)
    {
        this.command = command;
        abbreviations = new Abbreviations(command, words, invocation);
        rest = new Queue<string>(words[1..]);
        bool takesFlags = true;
        while (Paths is null && rest.TryDequeue(out string? word))
        {
            if (word == "--")
            {
                Paths = [.. rest];
            }
            else if (takesFlags && command.OptionNamed(word) is { } whole)
            {
                // It may be declared with its value, as in "--track=inherit", or with no dash, as grep's parentheses.
                Add(whole, word, attached: null);
            }
            else if (!takesFlags || word is not ['-', _, ..])
            {
                Operands.Add(word);
                if (command.PassesRestOn(Operands))
                {
                    Operands.AddRange(rest);
                    rest.Clear();
                }
            }
            else if (word == "--end-of-options")
            {
                takesFlags = false;
            }
            else if (word[1] == '-')
            {
                ReadLong(word);
            }
            else
            {
                ReadShort(word);
            }
        }
    }

    public List<FlagUse> Uses { get; } = [];

    public List<string> Operands { get; } = [];

    /// <summary>What follows <c>--</c>; null when there is none.</summary>
    public string[]? Paths { get; }

    /// <summary>The first thing that was wrong. Reading goes on after it, as a <c>--help</c> may follow.</summary>
    public string? Problem { get; private set; }

    private void ReadLong(string word)
    {
        if (TakesBack(word))
        {
            return;
        }

        string[] parts = word.Split('=', 2);
        var option = command.OptionNamed(parts[0]) ?? abbreviations.Find(parts[0]);
        if (option is null || (parts.Length > 1 && option.Arity.MaximumNumberOfValues == 0))
        {
            Refuse(word);
            return;
        }

        Add(option, parts[0], parts is [_, var value] ? value : null);
    }

    private void ReadShort(string word)
    {
        for (int i = 1; i < word.Length; i++)
        {
            int digits = word.Length - i - word.AsSpan(i).TrimStart("0123456789").Length;
            if (digits > 0 && command.NumberFlag is { } numbered)
            {
                Add(command.OptionNamed(numbered)!, numbered, word.Substring(i, digits));
                i += digits - 1;
                continue;
            }

            string name = $"-{word[i]}";
            if (command.OptionNamed(name) is not { } option)
            {
                if (TakesBack(name))
                {
                    continue;
                }

                Refuse(word);
                return;
            }

            if (option.Arity.MaximumNumberOfValues > 0)
            {
                Add(option, name, i + 1 < word.Length ? word[(i + 1)..] : null);
                return;
            }

            Add(option, name, attached: null);
        }
    }

    private bool TakesBack(string flag)
    {
        if (DefaultFlags.Opposite(command.Name, flag) is not { } opposite)
        {
            return false;
        }

        Uses.RemoveAll(use => use.Option == command.OptionNamed(opposite));
        return true;
    }

    private void Add(Option option, string name, string? attached)
    {
        string? value = attached;
        if (value is null && option.Arity.MinimumNumberOfValues > 0 && !rest.TryDequeue(out value))
        {
            Problem ??= $"{name} needs a value.";
        }

        Uses.Add(new FlagUse(option, value));
    }

    private void Refuse(string word) =>
        Problem ??= $"'{word}' is not supported by pcheckout {command.Name}; use git if you need it.";
}
