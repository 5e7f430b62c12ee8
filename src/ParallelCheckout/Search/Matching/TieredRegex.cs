using System.Diagnostics;
using System.Text.RegularExpressions;
using ParallelCheckout.Search.Syntax;

namespace ParallelCheckout.Search.Matching;

/// <summary>
/// A regex that starts in the interpreter, which is ready at once, and moves to the linear-time engine when it has used
/// up what that costs to build. A pattern that only backtracking can match is compiled, and has a time
/// limit. One a worker.
/// </summary>
internal sealed class TieredRegex(string expression, GitPath shownAs, TimeSpan patience)
{
    public static readonly TimeSpan DefaultPatience = TimeSpan.FromSeconds(10);

    private static readonly TimeSpan InterpreterShare = TimeSpan.FromMilliseconds(100);

    // Some thousand times what an honest pattern needs.
    private static readonly TimeSpan AllowancePerChar = TimeSpan.FromMicroseconds(10);

    private readonly Query find =
        expression.Contains(RegexWriter.MatchStartGroup, StringComparison.Ordinal) ? FirstMatchFromMark : FirstMatch;
    private Regex regex = new(expression, RegexOptions.None, InterpreterShare);
    private TimeSpan allowance = InterpreterShare;

    private delegate Range? Query(Regex regex, ReadOnlySpan<char> subject, int startAt);

    public bool IsMatch(ReadOnlySpan<char> subject) =>
        Run(static (regex, subject, _) => regex.IsMatch(subject) ? Range.All : null, subject, 0) is not null;

    public Range? Find(ReadOnlySpan<char> subject, int startAt) => Run(find, subject, startAt);

    private static Range? FirstMatch(Regex regex, ReadOnlySpan<char> subject, int startAt)
    {
        var matches = regex.EnumerateMatches(subject, startAt);
        return matches.MoveNext() ? matches.Current.Index..(matches.Current.Index + matches.Current.Length) : null;
    }

    /// <summary>For a pattern with <c>\K</c>. Only a search in a string reports groups.</summary>
    private static Range? FirstMatchFromMark(Regex regex, ReadOnlySpan<char> subject, int startAt)
    {
        var match = regex.Match(subject.ToString(), startAt);
        int end = match.Index + match.Length;
        return !match.Success
            ? null
            : (match.Groups[RegexWriter.MatchStartGroup] is { Success: true } mark
                ? Math.Min(mark.Index, end)
                : match.Index)..end;
    }

    private Range? Run(Query query, ReadOnlySpan<char> subject, int startAt)
    {
        while (regex.Options != RegexOptions.NonBacktracking)
        {
            if (allowance <= TimeSpan.Zero)
            {
                Promote();
                continue;
            }

            long started = Stopwatch.GetTimestamp();
            try
            {
                var found = query(regex, subject, startAt);
                allowance += (regex.Options == RegexOptions.Compiled
                    ? AllowancePerChar * (subject.Length + 1)
                    : default) - Stopwatch.GetElapsedTime(started);
                return found;
            }
            catch (RegexMatchTimeoutException)
            {
                allowance = TimeSpan.Zero;
            }
        }

        return query(regex, subject, startAt);
    }

    private void Promote()
    {
        if (regex.Options == RegexOptions.Compiled)
        {
            throw CheckoutException.Fatal(
                $"pattern '{shownAs}' backtracks too much to finish; "
                + "remove nested repeats, or the back-references, look-arounds and word edges that need backtracking");
        }

        try
        {
            regex = new Regex(expression, RegexOptions.NonBacktracking);
        }
        catch (NotSupportedException)
        {
            (regex, allowance) = (new Regex(expression, RegexOptions.Compiled, patience), patience);
        }
    }
}
