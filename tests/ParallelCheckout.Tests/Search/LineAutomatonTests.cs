using System.Text;
using System.Text.RegularExpressions;
using CsCheck;
using ParallelCheckout.Search.Matching;
using ParallelCheckout.Search.Syntax;

namespace ParallelCheckout.Tests.Search;

public sealed class LineAutomatonTests
{
    // Lines of very different lengths, so that the lanes are uneven.
    private static readonly Gen<string> Line = Gen.Frequency<string>(
        (30, Gen.String[Gen.Char["aabbc1 _"], 0, 30]), (1, Gen.String[Gen.Char["abc"], 200, 900]));

    [Theory]
    [InlineData(@"^[ab]{4}\d")]
    [InlineData(@"\d\w{3}\d$")]
    [InlineData(@"\b\d+\b.*\Bc\b")]
    [InlineData(@"(a|bc){6}|^ +$")]
    [InlineData(@"x")]
    public void It_stops_at_just_the_lines_that_match(string pattern)
    {
        var (automaton, regex) = (Automaton(pattern), new Regex(pattern));

        Seeded.Check(Gen.Select(Line.Array[1, 300], Gen.Bool), 60, sample =>
        {
            var (lines, endsWithFeed) = sample;
            var expected = Enumerable.Range(0, lines.Length).Where(number => regex.IsMatch(lines[number]));
            Assert.Equal(expected, Stops(automaton, string.Join('\n', lines) + (endsWithFeed ? "\n" : "")));
            Assert.All(
                lines, line => Assert.Equal(regex.IsMatch(line), automaton.IsMatch(Encoding.UTF8.GetBytes(line))));
        });
    }

    [Theory]
    [InlineData(@"(\d)\1", "12", "ab")]
    [InlineData(@"\d(?!a)", "1a", "ab")]
    [InlineData(@"\d++\d", "12", "1a")]
    [InlineData(@"^\w$", "é", "ab")]
    [InlineData(@"\d$", "1\r", "a\r")]
    public void What_it_cannot_decide_is_left_to_the_regex_engine(string pattern, string open, string ruledOut)
    {
        var automaton = Automaton(pattern);

        Assert.Null(automaton.IsMatch(Encoding.UTF8.GetBytes(open)));
        Assert.Equal([1], Stops(automaton, $"{ruledOut}\n{open}\n{ruledOut}\n"));
    }

    [Fact]
    public void A_pattern_with_too_many_states_loses_no_line()
    {
        const string Pattern = "a[ab]{14}$";
        var random = new Random(1);
        string[] lines = [.. Enumerable.Range(0, 1000).Select(_ => random.GetString("ab", 40))];
        using var repo = TestRepo.Create().Commit("main", ("file", string.Join('\n', lines)));

        string output = repo.PCheckout("grep", "-hE", Pattern, "main").Output;

        Assert.Equal(lines.Where(line => line[^15] == 'a'), output.TrimEnd().Split('\n'));
    }

    private static LineAutomaton Automaton(string pattern) =>
        new(PatternParser.Parse(
            Encoding.UTF8.GetBytes(pattern), new PatternOptions(PatternSyntax.Perl, TextUnit.Utf8)));

    /// <summary>The numbers of the lines in which the automaton stops.</summary>
    private static List<int> Stops(LineAutomaton automaton, string text)
    {
        List<int> numbers = [];
        var all = Encoding.UTF8.GetBytes(text).AsSpan();
        for (int at = 0; automaton.IndexIn(all[at..]) is >= 0 and int found;)
        {
            at += found;
            numbers.Add(all[..at].Count((byte)'\n'));
            at = all[at..].IndexOf((byte)'\n') is >= 0 and int feed ? at + feed + 1 : all.Length;
        }

        return numbers;
    }
}
