using CsCheck;
using ParallelCheckout.Search.Matching;

namespace ParallelCheckout.Tests.Search;

[Collection<SharedGrepCorpus>]
public sealed class PatternTests(GrepCorpus corpus)
{
    private static readonly string[] Atoms =
    [
        "a", "a", "b", "b", "ab", "alpha", "A", "s", "k", " ", "é", "😀", ".", ".", "[ab]", "[^a]", "[]a]", "[a-c]",
        "[^ -~]", @"\.", @"\w", @"\W", @"\s", @"\S",
        "[[:alpha:]]", "[[:upper:]]", "[[:digit:][:punct:]]", "[^[:space:]]",
    ];

    private static readonly string[] Repeats = ["", "", "", "", "*", "+", "?", "{2}", "{0,2}", "{1,}"];

    [Theory]
    [InlineData("-G")]
    [InlineData("-E")]
    [InlineData("-P")]
    public void Random_patterns_match_what_git_matches(string syntax)
    {
        NeedsGnuAndRecentPcre();
        var pattern = Branches(syntax, depth: 2).Select(text => syntax == "-G" ? ToBasic(text) : text);

        Seeded.Check(Gen.Select(pattern, Gen.OneOf("-n", "-no", "-no", "-nio", "-nw", "--color")), 150, example =>
            GrepCorpus.Compare(corpus.Repo, "grep", syntax, example.Item2, "--column", "-e", example.Item1, "text"));
    }

    [Theory]
    [InlineData(
        "-G",
        @"*a \(*a\) ^*a a^ a$b a\|^b a** \{1\}a a\{1 a\{2,1\} a\{,2\}b \(a a\) \(a\)\1 \1 a\ [a [b-a] [a-c-e] "
            + @"[[:wrong:]] [[.a.]-c] [[=a=]] [a\] \+ a{1} \d")]
    [InlineData("-E", @"*a a|*b ^*a a** a{1 {1}a a{} a{,} a) (a () (|a)b a$b (a)b\1 a+? \(a\) a{99999}")]
    [InlineData(
        "-P",
        @"a{1 a{x} a** *a (a a) \y [b-a] [:alpha:] [[:^alpha:]]a [\d\-]+ [\Qa]\E] \Qa+b\E \x61\142 \x{1F600} \cI "
            + @"\p{Lu} \P{L}a \pN (?i)É (?i:A)b a(?i)B|c (?x)a#b")]
    [InlineData(
        "-P", @"(?<n>a)\k<n> (?P<n>b)(?P=n) (a)\g1 (a)\g{-1} (?i)(a).*\1 \2(a) a(?#note)b (?U)a+ \h\N a\r?$ \R")]
    public void Corners_of_the_syntax_are_read_as_git_reads_them(string syntax, string patterns)
    {
        NeedsGnuAndRecentPcre();

        Assert.All(
            patterns.Split(' '),
            pattern => GrepCorpus.Compare(corpus.Repo, "grep", syntax, "-no", "-e", pattern, "text"));
    }

    [Theory]
    [InlineData("-P", @"(a(?1)?b)", "recursion")]
    [InlineData("-P", @"(a)?(?(1)b|c)", "conditional")]
    [InlineData("-P", @"a(*SKIP)b", "verb")]
    [InlineData("-P", @"\p{Greek}", "Greek")]
    [InlineData("-P", @"\X", @"\X")]
    [InlineData("-P", @"a\z", @"anchor \z")]
    [InlineData("-G", @"\`a", @"anchor \`")]
    [InlineData("-oE", @"(a|ab)\1", "back-reference")]
    [InlineData("-oE", "((a|b){999}){999}", "repeat counts")]
    public void What_cannot_be_matched_alike_is_refused_by_name(string flags, string pattern, string mention) =>
        corpus.Repo.PCheckout("grep", flags, pattern).AssertExit(129, mention);

    [Fact]
    public void Nesting_past_the_limit_is_an_error_and_no_crash() =>
        corpus.Repo.PCheckout("grep", "-E", new string('(', 50_000)).AssertExit(128, "deep");

    [Fact]
    public void A_pattern_that_backtracks_without_end_moves_to_the_linear_engine()
    {
        using var repo = TestRepo.Create().Commit("main", ("file", $"{new string('a', 5000)}!\naaa\n"));

        Assert.Equal("main:file:aaa\n", repo.PCheckout("grep", "-E", "^(a|aa|a+)+$", "main").Output);
    }

    [Fact]
    public void One_that_only_backtracking_can_match_ends_in_an_error()
    {
        var regex = new TieredRegex(@"^(a|aa|a+)+\1$", GitPath.From("slow"), patience: TimeSpan.FromMilliseconds(50));

        Assert.Contains(
            "'slow' backtracks",
            Assert.Throws<CheckoutException>(() => regex.IsMatch($"{new string('a', 5000)}!")).Message);
    }

    private static void NeedsGnuAndRecentPcre()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Other systems' regex libraries differ in the corners.");
        Needs.GitVersion(2, 50);
    }

    private static string ToBasic(string extended) =>
        string.Concat(extended.Select(c => "(){}|+?".Contains(c) ? $"\\{c}" : $"{c}"));

    /// <summary>Anchors stay outside groups, since the GNU C library loses them in repeated ones.</summary>
    private static Gen<string> Branches(string syntax, int depth)
    {
        bool perl = syntax == "-P";
        var atom = Gen.OneOf<string>(perl ? [.. Atoms, @"\d", @"[^\w\s]", @"\p{L}"] : Atoms);
        if (depth > 0)
        {
            var opening = perl ? Gen.OneOf("(", "(?:", "(?>", "(?i:") : Gen.Const("(");
            atom = Gen.Frequency<string>(
                (4, atom), (1, Gen.Select(opening, Branches(syntax, depth - 1), (open, inner) => $"{open}{inner})")));
        }

        var item = Gen.Select(
            atom, Gen.OneOf<string>(perl ? [.. Repeats, "*?", "+?", "++"] : Repeats), (body, repeat) => body + repeat);
        var anchor = perl
            ? Gen.OneOf("^", "$", @"\b", @"\B", "(?=a)", "(?!b)", "(?<=a)", "(?<!a)")
            : Gen.OneOf("^", "$", @"\b", @"\<", @"\>");
        var branch = (depth == 2 ? Gen.Frequency<string>((5, item), (1, anchor)) : item).Array[1, 3]
            .Select(items => string.Concat(items));
        return Gen.Frequency<string>((2, branch), (1, Gen.Select(branch, branch, (left, right) => $"{left}|{right}")));
    }
}
