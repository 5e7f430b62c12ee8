using static ParallelCheckout.Search.Syntax.PatternNode;

namespace ParallelCheckout.Search.Syntax;

/// <summary>
/// Basic and extended expressions (https://pubs.opengroup.org/onlinepubs/9799919799/basedefs/V1_chap09.html)
/// with GNU's additions. Where the standard leaves a case open, this does what git does with the GNU C library.
/// </summary>
internal sealed class PosixParser(byte[] pattern, PatternOptions options)
    : PatternParser(pattern, options, CaseFolding.Posix, CharClasses.Posix)
{
    private const int MaxRepeat = 32767;

    private readonly HashSet<int> closedGroups = [];
    private int groups;
    private int openGroups;

    private bool IsBasic => Options.Syntax == PatternSyntax.Basic;

    private bool AtBranchEnd => Rest.IsEmpty || Sees(Operator('|')) || (openGroups > 0 && Sees(Operator(')')));

    private CharSet Word => Class("alnum") | CharSet.Of('_');

    private CharSet EdgeWord => Word | CharSet.Of(CharSet.StrayLetter);

    protected override PatternNode ParseWhole() =>
        Rest.Contains('\0') ? throw Invalid("only -P can search for a NUL byte") : ParseChoice();

    private string Operator(char sign) => IsBasic ? $"\\{sign}" : $"{sign}";

    private PatternNode ParseChoice() => ParseChoice(Operator('|'), () =>
    {
        List<PatternNode> items = [];
        while (!AtBranchEnd)
        {
            items.Add(ParseAnchor(items.Count) ?? ParseRepeats(ParseAtom()));
        }

        return items;
    });

    private PatternNode? ParseAnchor(int itemsBefore)
    {
        if (Takes("$"))
        {
            return !IsBasic || AtBranchEnd ? new Anchor(AnchorKind.LineEnd) : ParseRepeats(Literal('$'));
        }

        return (!IsBasic || itemsBefore == 0) && Takes("^") ? new Anchor(AnchorKind.LineStart)
            : Rest is ['\\', '`' or '\'', ..] ? throw TextAnchor(Rest[1])
            : Takes(@"\b") ? new WordEdge(EdgeKind.Either, EdgeWord)
            : Takes(@"\B") ? new WordEdge(EdgeKind.Neither, EdgeWord)
            : Takes(@"\<") ? new WordEdge(EdgeKind.Start, EdgeWord)
            : Takes(@"\>") ? new WordEdge(EdgeKind.End, EdgeWord)
            : null;
    }

    private PatternNode ParseRepeats(PatternNode body)
    {
        (int Min, int? Max) bounds = Takes("*") ? (0, null)
            : Takes(Operator('+')) ? (1, null)
            : Takes(Operator('?')) ? (0, 1)
            : Takes(Operator('{')) ? ReadBounds(TakeUntil(Operator('}')), MaxRepeat)
            : (-1, null);
        if (bounds.Min < 0)
        {
            return body;
        }

        return IsBasic && (Sees("*") || Sees(@"\{"))
            ? throw Invalid("one repeat follows another")
            : Nested(() => ParseRepeats(new Repeat(body, bounds.Min, bounds.Max)));
    }

    private PatternNode ParseAtom()
    {
        if (Sees(Operator('{')) || (!IsBasic && Rest[0] is '*' or '+' or '?'))
        {
            throw Invalid("a repeat has nothing before it");
        }

        if (Takes(Operator('(')))
        {
            int number = ++groups;
            openGroups++;
            var body = Nested(ParseChoice);
            openGroups--;
            closedGroups.Add(number);
            return Takes(Operator(')')) ? new Group(body, GroupKind.Capture) : throw Invalid("a group is not closed");
        }

        return TakeCharacter("it ends early") switch
        {
            '.' => new OneOf(~CharSet.Of(0)),
            '[' => new OneOf(ParseBracket()),
            '\\' => ParseEscape(),
            int other => Literal(other),
        };
    }

    private PatternNode ParseEscape() => TakeCharacter("it ends in a backslash") switch
    {
        ')' when IsBasic => throw Invalid("a group is closed that was not opened"),
        >= '1' and <= '9' and int digit => closedGroups.Contains(digit - '0')
            ? new BackReference(digit - '0', Options.IgnoreCase)
            : throw Invalid($"there is no group {digit - '0'} to refer back to"),
        'w' => new OneOf(Word),
        'W' => new OneOf(~Word),
        's' => new OneOf(Class("space")),
        'S' => new OneOf(~Class("space")),
        int other => Literal(other),
    };

    private CharSet ParseBracket()
    {
        bool negated = Takes("^");
        var set = CharSet.Empty;
        do
        {
            if (Takes("[:"))
            {
                string name = TakeUntil(":]");
                set |= Class(Options.IgnoreCase && name is "upper" or "lower" ? "alpha" : name);
            }
            else
            {
                int first = ParseBracketCharacter();
                set |= Cased(RangeOf(first, !Sees("-]") && Takes("-") ? ParseBracketCharacter() : first));
            }

            if (Sees("-") && !Sees("-]"))
            {
                throw Invalid("a range starts with a class or another range");
            }
        }
        while (!Takes("]"));
        return negated ? ~set : set;
    }

    private int ParseBracketCharacter()
    {
        string? element = Takes("[.") ? TakeUntil(".]") : Takes("[=") ? TakeUntil("=]") : null;
        return element switch
        {
            null => Sees("[:") ? throw Invalid("a range ends in a class") : TakeCharacter("a '[' is not closed"),
            [char single] => single,
            _ => throw Invalid("a collating element is not one character"),
        };
    }
}
