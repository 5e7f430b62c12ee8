using System.Text;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Search.Matching;
using ParallelCheckout.Search.Syntax;

namespace ParallelCheckout.Search;

/// <summary>Which lines start a function, for one diff driver. Immutable.</summary>
internal sealed class FunctionLines
{
    // The first pattern that matches decides; a '!' before it says no. With none, git's default rule holds.
    private readonly List<(SearchPattern Pattern, bool Accepts)> rules = [];
    private readonly TextUnit unit;

    public FunctionLines(GitConfig config, string? driver, TextUnit unit)
    {
        this.unit = unit;
        var (patterns, syntax) = driver is null ? default
            : config.Get($"diff.{driver}.xfuncname") is { } extended ? (extended, PatternSyntax.Extended)
            : config.Get($"diff.{driver}.funcname") is { } basic ? (basic, PatternSyntax.Basic)
            : (Languages.FunctionPatterns(driver), PatternSyntax.Perl);
        foreach (string line in patterns?.Split('\n') ?? [])
        {
            bool accepts = !line.StartsWith('!');
            rules.Add((new SearchPattern(
                Encoding.UTF8.GetBytes(accepts ? line : line[1..]), new PatternOptions(syntax, unit)), accepts));
        }
    }

    /// <summary>A test for one thread.</summary>
    public Predicate<ReadOnlySpan<byte>> NewMatcher()
    {
        if (rules.Count == 0)
        {
            return line =>
                line is [byte first, ..] && (char.IsAsciiLetter((char)first) || first is (byte)'_' or (byte)'$');
        }

        var decoded = new DecodedLine(unit);
        var matchers = rules.ConvertAll(rule => new PatternMatcher(rule.Pattern, decoded));
        return line =>
        {
            decoded.Forget();
            for (int i = 0; i < rules.Count; i++)
            {
                if (matchers[i].IsMatch(line))
                {
                    return rules[i].Accepts;
                }
            }

            return false;
        };
    }
}
