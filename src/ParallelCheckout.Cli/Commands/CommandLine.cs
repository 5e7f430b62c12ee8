using System.CommandLine;
using System.Globalization;
using ParallelCheckout.Repository.Transport;

namespace ParallelCheckout.Cli.Commands;

/// <summary>A command line that has been read. As in git, the last of several options wins.</summary>
/// <param name="Words">The command's name and its arguments as typed, which is how reflogs quote them.</param>
/// <param name="Uses">Every option that was given, in order.</param>
/// <param name="Operands">Those before any <c>--</c>.</param>
/// <param name="Paths">The operands after <c>--</c>; null when there is no <c>--</c>.</param>
internal sealed record CommandLine(string[] Words, List<FlagUse> Uses, string[] Operands, string[]? Paths)
{
    /// <summary>The operands on both sides of <c>--</c>, whose number must be within the bounds.</summary>
    public string[] AllOperands(int least, int most)
    {
        string[] all = [.. Operands, .. Paths ?? []];
        if (all.Length < least)
        {
            throw Misuse("An argument is missing.");
        }

        return all.Length > most ? throw Misuse($"'{all[most]}' is one argument too many.") : all;
    }

    public bool Has(Option option) => LastOf(option) is not null;

    public bool Has(string optionName) => Uses.Exists(use => use.Option.Name == optionName);

    public string[] All(Option option) =>
        [.. Uses.FindAll(use => use.Option == option && use.Value is not null).ConvertAll(use => use.Value!)];

    /// <summary>Null when the option is not given, or last stands without its optional value.</summary>
    public string? Value(Option option) => Uses.FindLast(use => use.Option == option)?.Value;

    /// <summary>Null when neither side of the toggle is given, or the command lacks it.</summary>
    public bool? Value(Toggle? toggle) =>
        toggle is not null && LastOf(toggle.On, toggle.Off) is { } last ? last == toggle.On : null;

    /// <summary>Options for a download, by their long names and in order, as the later of two opposites wins.</summary>
    public List<TransportOption> Forwarded(Option[] options) =>
        Uses.FindAll(use => options.Contains(use.Option))
            .ConvertAll(use => new TransportOption(use.Option.Name, use.Value));

    public int? Number(Option option, int least, int most = int.MaxValue)
    {
        if (Value(option) is not { } text)
        {
            return null;
        }

        bool isNumber = int.TryParse(text, NumberStyles.Integer, CultureInfo.InvariantCulture, out int number);
        string range = most == int.MaxValue ? $"from {least} up" : $"from {least} to {most}";
        return isNumber && number >= least && number <= most
            ? number
            : throw Misuse($"{option.Name} takes a number {range}, not '{text}'.");
    }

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
        for (int i = Uses.Count - 1; i >= 0; i--)
        {
            foreach (var option in options)
            {
                if (option == Uses[i].Option)
                {
                    return option;
                }
            }
        }

        return null;
    }

    /// <summary>A form that pcheckout does not take. If the command is also git's, git gets it.</summary>
    public CheckoutException Misuse(string problem) =>
        CheckoutException.Usage($"{problem} See 'pcheckout {Words[0]} --help'.");
}
