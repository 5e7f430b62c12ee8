using ParallelCheckout.Search.Matching;
using ParallelCheckout.Search.Syntax;

namespace ParallelCheckout.Search;

/// <summary>The options with their patterns parsed. Making one finds every fault in them. Immutable.</summary>
internal sealed class SearchQuery
{
    public SearchQuery(SearchOptions options)
    {
        Options = options;
        var syntax = new PatternOptions(options.Syntax, options.Unit, options.IgnoreCase);
        Condition = Condition.Parse(options.Terms);
        Patterns =
        [
            .. options.Terms.FindAll(term => term.Kind == TermKind.Pattern)
                .ConvertAll(term => new SearchPattern(term.Pattern!, syntax))
        ];
        if ((options.WholeWords || options.ShowsOnlyMatches)
            && Array.Find(Patterns, pattern => pattern.ExtentObstacle is not null) is { } unsure)
        {
            throw CheckoutException.Usage(
                $"{unsure.ExtentObstacle} in pattern '{unsure.Source}' is not supported with -o or -w; "
                + "use -P, or git grep");
        }
    }

    public SearchOptions Options { get; }

    public SearchPattern[] Patterns { get; }

    public Condition Condition { get; }

    /// <summary>What must each hold for some line of a file before any of it is reported.</summary>
    public Condition[] FileConditions => !Options.AllMatch ? []
        : Condition.Kind == ConditionKind.Any ? Condition.Operands
        : [Condition];

    /// <summary>
    /// Whether this is a mere list of patterns, which git looks for in the whole file and not line by line.
    /// </summary>
    public bool IsPlainList => Patterns.Length == Options.Terms.Count && !Options.AllMatch && !Options.Invert;
}
