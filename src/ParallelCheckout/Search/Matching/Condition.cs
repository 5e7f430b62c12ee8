namespace ParallelCheckout.Search.Matching;

internal enum TermKind
{
    Pattern,
    And,
    Not,
    Open,
    Close,
}

/// <summary>One word of a search expression. "Or" has none: it is what stands between two operands.</summary>
internal sealed record SearchTerm(TermKind Kind, byte[]? Pattern = null);

internal enum ConditionKind
{
    Pattern,
    Not,
    All,
    Any,
}

/// <summary>What a line must satisfy. A leaf numbers its pattern in the order of the command line.</summary>
internal sealed record Condition(ConditionKind Kind, Condition[] Operands, int Pattern = 0)
{
    /// <summary>Reads terms in which "not" binds tighter than "and", and "and" tighter than "or".</summary>
    public static Condition Parse(IReadOnlyList<SearchTerm> terms)
    {
        const int MaxNesting = 250;
        int next = 0, patterns = 0;
        var whole = Any(0);
        return next == terms.Count ? whole : throw Malformed("a ')' closes nothing");

        bool Takes(TermKind kind)
        {
            bool seen = next < terms.Count && terms[next].Kind == kind;
            next += seen ? 1 : 0;
            return seen;
        }

        Condition Any(int depth)
        {
            List<Condition> operands = [All(depth)];
            while (next < terms.Count && terms[next].Kind != TermKind.Close)
            {
                operands.Add(All(depth));
            }

            // To git's --all-match, a closing "( a b )" is two operands and an earlier one is one.
            return operands[^1].Kind == ConditionKind.Any
                ? Join(ConditionKind.Any, [.. operands[..^1], .. operands[^1].Operands])
                : Join(ConditionKind.Any, operands);
        }

        Condition All(int depth)
        {
            List<Condition> operands = [];
            do
            {
                operands.Add(Operand(depth + 1));
            }
            while (Takes(TermKind.And));
            return Join(ConditionKind.All, operands);
        }

        Condition Operand(int depth)
        {
            if (depth > MaxNesting)
            {
                throw Malformed($"it nests more than {MaxNesting} deep");
            }

            if (Takes(TermKind.Open))
            {
                var inner = Any(depth);
                return Takes(TermKind.Close) ? inner : throw Malformed("a '(' is not closed");
            }

            return Takes(TermKind.Not) ? new Condition(ConditionKind.Not, [Operand(depth + 1)])
                : Takes(TermKind.Pattern) ? new Condition(ConditionKind.Pattern, [], patterns++)
                : throw Malformed("--and, --not or a parenthesis lacks its pattern; give each one with -e");
        }
    }

    private static Condition Join(ConditionKind kind, List<Condition> operands) =>
        operands.Count == 1 ? operands[0] : new(kind, [.. operands]);

    private static CheckoutException Malformed(string cause) =>
        CheckoutException.Fatal($"invalid search expression: {cause}");
}
