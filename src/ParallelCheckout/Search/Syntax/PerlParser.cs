using System.Globalization;
using static ParallelCheckout.Search.Syntax.PatternNode;

namespace ParallelCheckout.Search.Syntax;

/// <summary>Perl-compatible expressions: https://www.pcre.org/current/doc/html/pcre2pattern.html.</summary>
internal sealed class PerlParser(byte[] pattern, PatternOptions options) : PerlSetParser(pattern, options)
{
    private const int MaxRepeat = 65535;

    private readonly Dictionary<string, int> groupNames = [];

    // The option letters in force.
    private string modes = options.IgnoreCase ? "i" : "";
    private int groups;
    private int highestReference;

    protected override bool IgnoresCase => modes.Contains('i');

    protected override PatternNode ParseWhole()
    {
        var whole = ParseChoice();
        return !Rest.IsEmpty ? throw Invalid("a group is closed that was not opened")
            : highestReference > groups ? throw Invalid($"there is no group {highestReference} to refer back to")
            : whole;
    }

    private PatternNode ParseChoice() => ParseChoice("|", () =>
    {
        List<PatternNode> items = [];
        for (SkipIgnored(); !Rest.IsEmpty && (IsQuoting || Rest[0] is not ('|' or ')')); SkipIgnored())
        {
            bool isGroup = Sees("(");
            if (ParseAtom() is { } atom)
            {
                items.Add(atom is Anchor or WordEdge && !isGroup ? atom : ParseRepeat(atom));
            }
        }

        return items;
    });

    private void SkipIgnored()
    {
        for (int before = -1; before != Rest.Length;)
        {
            before = Rest.Length;
            if (TakesQuoteMark() || IsQuoting)
            {
                continue;
            }

            if (Takes("(?#"))
            {
                TakeUntil(")");
            }
            else if (modes.Contains('x'))
            {
                Take(Sees("#") ? Rest.Length : Rest.Length - Rest.TrimStart(" \t\n\v\f\r").Length);
            }
        }
    }

    private PatternNode ParseRepeat(PatternNode body)
    {
        SkipIgnored();
        if (IsQuoting || ParseBounds() is not var (min, max))
        {
            return body;
        }

        SkipIgnored();
        return !IsQuoting && Takes("+")
            ? new Group(new Repeat(body, min, max), GroupKind.Atomic)
            : new Repeat(body, min, max, IsLazy: (!IsQuoting && Takes("?")) != modes.Contains('U'));
    }

    private (int Min, int? Max)? ParseBounds()
    {
        // A brace that starts no count is an ordinary character.
        if (Sees("{") && Rest[1..].TrimStart("0123456789,") is ['}', .. var after]
            && Rest[1..^(after.Length + 1)] is not ("" or ",") and var bounds && bounds.Count(',') <= 1)
        {
            return ReadBounds(TakeUntil("}")[1..], MaxRepeat);
        }

        return Takes("*") ? (0, null) : Takes("+") ? (1, null) : Takes("?") ? (0, 1) : null;
    }

    /// <summary>Null for a change of options, which matches nothing.</summary>
    private PatternNode? ParseAtom()
    {
        if (IsQuoting)
        {
            return Literal(TakeCharacter("it ends early"));
        }

        if (ParseBounds() is not null)
        {
            throw Invalid("a repeat has nothing before it");
        }

        return ParseClassEscape() is { } set ? new OneOf(set) : TakeCharacter("it ends early") switch
        {
            '.' => new OneOf(CharSet.All),
            '^' => new Anchor(AnchorKind.LineStart),
            '$' => new Anchor(AnchorKind.LineEnd),
            '[' => new OneOf(ParseBracket()),
            '(' => ParseGroup(),
            '\\' => ParseEscape(),
            int other => Literal(other),
        };
    }

    private PatternNode? ParseGroup()
    {
        if (Sees("*"))
        {
            throw Unsupported("a verb such as (*SKIP)");
        }

        if (!Takes("?"))
        {
            return modes.Contains('n') ? ParseBody(modes) : ParseCapture(null);
        }

        GroupKind? kind = Takes(">") ? GroupKind.Atomic
            : Takes("=") ? GroupKind.Ahead
            : Takes("!") ? GroupKind.NotAhead
            : Takes("<=") ? GroupKind.Behind
            : Takes("<!") ? GroupKind.NotBehind
            : null;
        return kind is not null ? new Group(ParseBody(modes), kind.Value)
            : Takes("<") || Takes("P<") ? ParseCapture(TakeUntil(">"))
            : Takes("'") ? ParseCapture(TakeUntil("'"))
            : Takes("P=") ? Reference(TakeUntil(")"))
            : Rest switch
            {
                ['R' or '&' or '+' or (>= '0' and <= '9'), ..] or ['P', '>', ..] or ['-', >= '0' and <= '9', ..] =>
                    throw Unsupported("recursion"),
                ['(', ..] => throw Unsupported("a conditional group"),
                ['|', ..] => throw Unsupported("a branch reset group"),
                ['C', ..] => throw Unsupported("a callout"),
                ['[', ..] => throw Unsupported("an extended character class"),
                _ => ParseModes(),
            };
    }

    private Group ParseCapture(string? name)
    {
        int number = ++groups;
        return name is null || groupNames.TryAdd(name, number)
            ? new Group(ParseBody(modes), GroupKind.Capture)
            : throw Invalid("two groups have the same name");
    }

    private PatternNode? ParseModes()
    {
        string changed = Takes("^") ? "" : modes;
        for (bool on = true; !Sees(":") && !Sees(")");)
        {
            int letter = TakeCharacter("a group is not closed");
            on &= letter != '-';
            changed = letter switch
            {
                // No line holds a line feed, so 'm' and 's' have nothing to change.
                '-' or 'm' or 's' => changed,
                'x' when Sees("x") => throw Unsupported("the option (?xx)"),
                'i' or 'x' or 'n' or 'U' =>
                    on ? changed + (char)letter : changed.Replace($"{(char)letter}", "", StringComparison.Ordinal),
                'a' or 'r' or 'J' => throw Unsupported($"the option (?{(char)letter})"),
                _ => throw Invalid("an unknown option follows '(?'"),
            };
        }

        if (Take(1) == ":")
        {
            return ParseBody(changed);
        }

        modes = changed;
        return null;
    }

    private PatternNode ParseBody(string innerModes)
    {
        (string outerModes, modes) = (modes, innerModes);
        var body = Nested(ParseChoice);
        modes = outerModes;
        return Takes(")") ? body : throw Invalid("a group is not closed");
    }

    private PatternNode ParseEscape()
    {
        // From \10 up, a number that no group has yet is an octal character code.
        var digits = Rest[..^Rest.TrimStart("0123456789").Length];
        if (digits is [not '0', ..]
            && int.TryParse(digits, out int number)
            && (number < 10 || number <= groups || digits[0] > '7'))
        {
            return Reference(Take(digits.Length));
        }

        return Takes("b") ? new WordEdge(EdgeKind.Either, Class("word"))
            : Takes("B") ? new WordEdge(EdgeKind.Neither, Class("word"))
            : Rest is ['A' or 'G' or 'z' or 'Z', ..] ? throw TextAnchor(Rest[0])
            : Takes("K") ? new Anchor(AnchorKind.MatchStart)
            : Takes("R") ? new OneOf(CharClasses.VerticalSpace)
            : Takes("N{U+") ? throw Unsupported(@"\N{U+...}", @"write \x{...}")
            : Takes("N") ? new OneOf(CharSet.All)
            : Sees("X") || Sees("C") ? throw Unsupported($@"\{Rest[0]}")
            : Sees("g<") || Sees("g'") ? throw Unsupported("recursion")
            : Takes("g{") || Takes("k{") ? Reference(TakeUntil("}"))
            : Takes("k<") ? Reference(TakeUntil(">"))
            : Takes("k'") ? Reference(TakeUntil("'"))
            : Takes("g") ? Reference(TakeDigits("-", 1) + TakeDigits("0123456789", 9))
            : Literal(ParseCharacterEscape());
    }

    private BackReference Reference(string name)
    {
        int number = int.TryParse(name, CultureInfo.InvariantCulture, out int given)
            ? name[0] switch { '-' => groups + 1 + given, '+' => groups + given, _ => given }
            : groupNames.GetValueOrDefault(name);
        highestReference = Math.Max(highestReference, number);
        return number > 0
            ? new BackReference(number, IgnoresCase)
            : throw Invalid("a back-reference names no earlier group");
    }
}
