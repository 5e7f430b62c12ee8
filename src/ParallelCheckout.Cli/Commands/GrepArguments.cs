using ParallelCheckout.Search.Matching;

namespace ParallelCheckout.Cli.Commands;

/// <summary>
/// Reads grep's command line by git's rules, which System.CommandLine does not have: flags end at the first operand,
/// they count in their order, parentheses and -NUM are flags, and a value may start with a dash.
/// </summary>
internal sealed class GrepArguments
{
    private static readonly GrepFlag Open = new(["("], "", (request, _) => request.Add(TermKind.Open));
    private static readonly GrepFlag Close = new([")"], "", (request, _) => request.Add(TermKind.Close));

    private readonly Queue<string> rest;
    private readonly List<GrepFlagUse> uses = [];

    public GrepArguments(string[] args)
    {
        rest = new Queue<string>(args);
        while (rest.TryPeek(out string? word) && word is "(" or ")" or (['-', _, ..] and not "--"))
        {
            rest.Dequeue();
            if (word is "(" or ")")
            {
                uses.Add(new GrepFlagUse(word == "(" ? Open : Close, On: true));
            }
            else if (word[1] == '-')
            {
                ReadLong(word);
            }
            else
            {
                ReadShort(word[1..]);
            }
        }
    }

    public static CheckoutException Misuse(string problem) =>
        CheckoutException.Usage($"{problem} See 'pcheckout grep --help'.");

    public void ApplyTo(GrepRequest request)
    {
        uses.ForEach(use => use.Flag.Apply(request, use));
        string[] operands = [.. rest];
        if (request.Search.Terms.Count == 0)
        {
            // With no -e, the first operand is the pattern, and a "--" before it lets it start with a dash.
            operands = operands is ["--", .. var after] ? after : operands;
            request.AddPatterns(operands is [var pattern, ..]
                ? pattern
                : throw CheckoutException.Fatal("A pattern is missing. See 'pcheckout grep --help'."));
            operands = operands[1..];
        }

        request.Scope.Operands = operands;
    }

    private static CheckoutException Unsupported(string flag) =>
        Misuse($"'{flag}' is not supported by pcheckout grep; use git if you need it.");

    /// <summary>A long name may be cut short while it stays unique.</summary>
    private static GrepFlag? Find(string name)
    {
        var started = Array.FindAll(
            GrepFlags.All, flag => Array.Exists(flag.Names, full => full.StartsWith(name, StringComparison.Ordinal)));
        return Array.Find(started, flag => Array.IndexOf(flag.Names, name) >= 0)
            ?? (started is [var only] && name is ['-', '-', _, ..] ? only : null);
    }

    private void ReadLong(string word)
    {
        string[] parts = word.Split('=', 2);
        bool on = !parts[0].StartsWith("--no-", StringComparison.Ordinal);
        var flag = Find(on ? parts[0] : $"--{parts[0]["--no-".Length..]}");
        if (flag is null || (!on && flag.Names[0] is "--and" or "--not"))
        {
            throw Unsupported(parts[0]);
        }

        bool takesValue = on && flag.ValueName is not null;
        uses.Add(new GrepFlagUse(flag, on, parts is [_, var value]
            ? takesValue ? value : throw Misuse($"{parts[0]} takes no value.")
            : takesValue && !flag.ValueIsOptional ? TakeValue(word) : null));
    }

    private void ReadShort(string letters)
    {
        while (letters.Length > 0)
        {
            int digits = letters.Length - letters.AsSpan().TrimStart("0123456789").Length;
            if (digits > 0)
            {
                uses.Add(new GrepFlagUse(GrepFlags.Context, On: true, letters[..digits]));
                letters = letters[digits..];
                continue;
            }

            string name = $"-{letters[0]}";
            var flag = Find(name) ?? throw Unsupported(name);
            uses.Add(new GrepFlagUse(
                flag, On: true, flag.ValueName is null ? null : letters.Length > 1 ? letters[1..] : TakeValue(name)));
            letters = flag.ValueName is null ? letters[1..] : "";
        }
    }

    private string TakeValue(string flag) =>
        rest.TryDequeue(out string? value) ? value : throw Misuse($"{flag} needs a value.");
}
