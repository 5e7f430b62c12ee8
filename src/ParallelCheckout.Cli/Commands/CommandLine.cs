using System.CommandLine;
using System.CommandLine.Parsing;
using System.Globalization;

namespace ParallelCheckout.Cli.Commands;

/// <summary>
/// A parsed command line, read by git's conventions: the last of several options wins, and <c>--</c> starts the paths.
/// </summary>
internal sealed class CommandLine
{
    private readonly string command;

    public CommandLine(string[] args, ParseResult parsed, Argument operands)
    {
        command = args[0];
        Parsed = parsed;
        var words = Values(parsed.GetResult(operands));
        int afterDashes = -1;
        for (int i = 0; i < parsed.Tokens.Count && afterDashes < 0; i++)
        {
            afterDashes = parsed.Tokens[i].Type == TokenType.DoubleDash
                ? Math.Min(parsed.Tokens.Count - i - 1, words.Length)
                : -1;
        }

        Operands = afterDashes < 0 ? words : words[..^afterDashes];
        Paths = afterDashes < 0 ? null : words[^afterDashes..];
        RefuseUnknownFlags(args);
        if (parsed.Errors.Count > 0)
        {
            throw Misuse(parsed.Errors[0].Message);
        }
    }

    public ParseResult Parsed { get; }

    /// <summary>The operands before any <c>--</c>.</summary>
    public string[] Operands { get; }

    /// <summary>The operands after <c>--</c>; null when there is no <c>--</c>.</summary>
    public string[]? Paths { get; }

    /// <summary>
    /// The operands on both sides of <c>--</c>, of which there must be from <paramref name="least"/> to
    /// <paramref name="most"/>.
    /// </summary>
    public string[] AllOperands(int least, int most)
    {
        string[] all = [.. Operands, .. Paths ?? []];
        return all.Length < least ? throw Misuse("An argument is missing.")
            : all.Length > most ? throw Misuse($"'{all[most]}' is one argument too many.")
            : all;
    }

    public bool Has(Option option) => Parsed.GetResult(option) is { Implicit: false };

    public string[] All(Option option) => Values(Parsed.GetResult(option));

    public string? Value(Option option) => All(option) is [.., var last] ? last : null;

    /// <summary>Null when neither side of the toggle is given.</summary>
    public bool? Value(Toggle toggle) => LastOf(toggle.On, toggle.Off) is { } last ? last == toggle.On : null;

    public int? Number(Option option, int least, int most = int.MaxValue) => Value(option) switch
    {
        null => null,
        var text when int.TryParse(text, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out int number)
            && number >= least
            && number <= most => number,
        var text => throw Misuse(
            $"{option.Name} takes a number from "
            + $"{least}{(most == int.MaxValue ? " up" : $" to {most}")}, not '{text}'."),
    };

    /// <summary>The value of an option whose value name lists its choices, as in "text|json".</summary>
    public string? Choice(Option option) => Value(option) switch
    {
        null => null,
        var text when Array.IndexOf(option.HelpName!.Split('|'), text) >= 0 => text,
        var text => throw Misuse($"{option.Name} takes {option.HelpName}, not '{text}'."),
    };

    /// <summary>Which of these options came last, if any came.</summary>
    public Option? LastOf(params ReadOnlySpan<Option> options)
    {
        for (int i = Parsed.Tokens.Count - 1; i >= 0; i--)
        {
            var token = Parsed.Tokens[i];
            foreach (var option in options)
            {
                if (token.Type == TokenType.Option
                    && (option.Name == token.Value || option.Aliases.Contains(token.Value)))
                {
                    return option;
                }
            }
        }

        return null;
    }

    public CheckoutException Misuse(string problem) =>
        CheckoutException.Usage($"{problem} See 'pcheckout {command} --help'.");

    private static string[] Values(SymbolResult? result)
    {
        string[] values = new string[result?.Tokens.Count ?? 0];
        for (int i = 0; i < values.Length; i++)
        {
            values[i] = result!.Tokens[i].Value;
        }

        return values;
    }

    // The parser takes what it does not know for an operand: "--merge", but also the "m" of "-qm" and the "x" of
    // "--force=x". Such a piece is a new string, where a true operand is the very string that was passed in.
    private void RefuseUnknownFlags(string[] args)
    {
        int next = 1;
        foreach (string operand in Operands)
        {
            int start = next;
            while (next < args.Length && !ReferenceEquals(args[next], operand))
            {
                next++;
            }

            if (next++ == args.Length || operand is ['-', _, ..])
            {
                string flag = Array.Find(
                    args[start..], arg => arg.StartsWith('-') && arg.EndsWith(operand, StringComparison.Ordinal))
                    ?? operand;
                throw Misuse($"'{flag}' is not supported by pcheckout {command}; use git if you need it.");
            }
        }
    }
}
