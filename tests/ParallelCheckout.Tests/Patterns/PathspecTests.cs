using CsCheck;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;

namespace ParallelCheckout.Tests.Patterns;

public sealed class PathspecTests
{
    private static readonly string[] Files =
        ["a", "B.c", "[a]", "d/a", "d/a.c", "d/e/B.c", "d/e/f/a", "da/b", "E/a", "é/a.c"];

    private static readonly Gen<string> Argument = Gen.Select(
        Gen.OneOf(
            "", "", "", ":!", ":^", ":/", ":/!", "::", ":(glob)", ":(literal)", ":(icase)", ":(top,glob)",
            ":(exclude,icase)"),
        Gen.OneOf("a", "d", "e", "E", "b.c", "*", "**", "*.c", "d*", "?", "[a]", ".", "..", "é", "").Array[1, 3],
        (magic, parts) => magic + string.Join('/', parts));

    [Fact]
    public void Random_pathspecs_select_what_git_lists()
    {
        Needs.Unix();
        using var repo = TestRepo.Create().Commit("main", Files.Select(path => (TestFile)(path, ""))).Checkout("main");

        Seeded.Check(Gen.Select(Gen.OneOf("", "d", "d/e"), Argument.Array[0, 3]), 300, example =>
        {
            var (start, arguments) = example;

            // An exclusion that matches nothing keeps git from cutting off a common prefix, which it does
            // wrongly for exclusions.
            var git = repo.At(start)
                .Git(
                    [
                        "ls-files",
                        "-z",
                        "--full-name",
                        "--",
                        .. arguments,
                        .. arguments.Any(IsInclusion) ? [":/none"] : Array.Empty<string>()
                    ]);
            Pathspec Parse() => Pathspec.Parse(arguments, GitPath.From(start), repo.Root, PathspecDefault.StartFolder);
            if (git.ExitCode != 0)
            {
                Assert.Throws<CheckoutException>(Parse);
                return;
            }

            var pathspec = Parse();
            string[] selected =
                [.. Files.Where(path => pathspec.Matches(GitPath.From(path))).Order(StringComparer.Ordinal)];
            Assert.Equal(git.Output.Split('\0', StringSplitOptions.RemoveEmptyEntries), selected);
            Assert.All(selected, path => Assert.True(pathspec.MayMatchInside(GitPath.From(path).Parent)));
        });

        static bool IsInclusion(string argument) => !argument.AsSpan().ContainsAny("!^x");
    }

    [Fact]
    public void No_path_that_a_pattern_matches_is_ruled_out_by_its_byte_pairs()
    {
        var patterns = Gen.OneOf("a", "B", "ab", "/", "*", "**/", "?", "[ab]", "[]a]", "[!b]", "]", @"\a", @"\[")
            .Array[1, 5].Select(parts => GitPath.From(string.Concat(parts)));
        GitPath[] paths =
            [.. new[] { "a", "ab", "aB", "Ab/a", "a/ab", "b/a/ab", "a]", "[a", "abab" }.Select(GitPath.From)];
        GlobOptions[] modes = [GlobOptions.None, GlobOptions.PathName, GlobOptions.IgnoreCase];

        Seeded.Check(patterns, 3000, pattern => Assert.All(
            paths.Where(path => modes.Any(mode => Glob.IsMatch(pattern.Span, path.Span, mode))),
            path => Assert.True(BytePairs.In(path.Span).Includes(BytePairs.RequiredBy(pattern.Span)))));
        Assert.False(BytePairs.In("src/main.c"u8).Includes(BytePairs.RequiredBy("*test*.cs"u8)));
    }

    [Fact]
    public void Each_argument_learns_whether_it_matched()
    {
        bool[] hits = new bool[4];

        Assert.False(Parse("d", "x", ":!d/a", ":!y").Matches(GitPath.From("d/a"), hits));
        Assert.Equal([true, false, true, true], hits);
    }

    [Fact]
    public void A_final_slash_names_a_submodule_but_not_a_file()
    {
        Assert.True(Parse("sub/").Matches(GitPath.From("sub"), EntryMode.Submodule));
        Assert.False(Parse("sub/").Matches(GitPath.From("sub")));
    }

    [Fact]
    public void A_hundred_thousand_names_each_match_themselves()
    {
        string[] names = [.. Enumerable.Range(0, 100_000).Select(i => $"folder/{i}")];
        var pathspec = Parse(names);

        Assert.All(names, name => Assert.True(pathspec.Matches(GitPath.From(name))));
        Assert.False(pathspec.Matches(GitPath.From("folder/x")));
        Assert.False(pathspec.MayMatchInside(GitPath.From("other")));
    }

    [Fact]
    public void An_absolute_path_may_reach_the_work_tree_through_a_link()
    {
        Needs.Unix();
        using var repo = TestRepo.Empty().Link("../alias", "repo");

        Assert.True(
            Pathspec.Parse([repo.PathOf("../alias/d")], GitPath.From("e"), repo.Root).Matches(GitPath.From("d/a")));
        Assert.Throws<CheckoutException>(() => Pathspec.Parse([repo.PathOf("../other")], default, repo.Root));
    }

    [Theory]
    [InlineData(":(attr:text)a", FailureKind.Usage, "attr:text")]
    [InlineData(":(wrong)a", FailureKind.Fatal, "wrong")]
    [InlineData(":(glob", FailureKind.Fatal, "')'")]
    [InlineData(":(glob,literal)a", FailureKind.Fatal, "both")]
    [InlineData(":@a", FailureKind.Fatal, "'@'")]
    public void Magic_that_is_unknown_or_unsupported_is_named(string argument, FailureKind kind, string mention)
    {
        var failure = Assert.Throws<CheckoutException>(() => Parse(argument));

        Assert.Equal(kind, failure.Kind);
        Assert.Contains(mention, failure.Message);
    }

    private static Pathspec Parse(params string[] arguments) => Pathspec.Parse(arguments, default, null);
}
