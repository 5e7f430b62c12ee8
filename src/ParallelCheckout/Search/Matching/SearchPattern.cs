using ParallelCheckout.Patterns;
using ParallelCheckout.Search.Syntax;
using static ParallelCheckout.Search.Syntax.PatternNode;

namespace ParallelCheckout.Search.Matching;

/// <summary>
/// One pattern, checked and analysed. Immutable; each worker runs it through a <see cref="PatternMatcher"/> of its own.
/// </summary>
internal sealed class SearchPattern
{
    private const int LargestGraph = 200_000;

    public SearchPattern(byte[] source, PatternOptions options)
    {
        Source = new GitPath(source);
        bool plain = PatternParser.IsPlainText(source, options.Syntax);
        if (plain && !options.IgnoreCase)
        {
            Needles = [new Needle(source, GlobOptions.None)];
            return;
        }

        Tree = PatternParser.Parse(source, options);
        IsPosix = !plain && options.Syntax != PatternSyntax.Perl;
        double graphSize = PatternGraph.SizeOf(Tree);
        FitsAutomaton = graphSize <= LineAutomaton.LargestGraph;

        // Where only single characters repeat and nothing branches, greed alone finds the longest match.
        if (IsPosix && Tree.Has(node => node is Choice or Repeat { Body: not OneOf }))
        {
            ExtentObstacle = Tree.Has(node => node is BackReference)
                ? "a back-reference beside alternatives or repeated groups"
                : graphSize > LargestGraph ? "repeat counts that multiply this far"
                : null;
            NeedsLongest = ExtentObstacle is null;
        }

        var required = new RequiredText(Tree);
        var folding = required.IgnoreCase ? GlobOptions.IgnoreCase : GlobOptions.None;
        Needles = required.Texts?.ConvertAll(text => new Needle(options.Encoding.GetBytes(text), folding)).ToArray();
    }

    public GitPath Source { get; }

    /// <summary>Null when the pattern is exactly its one needle.</summary>
    public PatternNode? Tree { get; }

    /// <summary>Every matching line holds one of these. Null when nothing of the kind is known.</summary>
    public Needle[]? Needles { get; }

    /// <summary>Whether git would run it in the C library's engine.</summary>
    public bool IsPosix { get; }

    public bool FitsAutomaton { get; }

    public bool NeedsLongest { get; }

    /// <summary>What in the pattern could make a match end elsewhere than git's, if anything.</summary>
    public string? ExtentObstacle { get; }
}
