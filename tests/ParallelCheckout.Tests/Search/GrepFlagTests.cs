using CsCheck;
using ParallelCheckout.Cli.Output;

namespace ParallelCheckout.Tests.Search;

[Collection<SharedGrepCorpus>]
public sealed class GrepFlagTests(GrepCorpus corpus)
{
    public static TheoryData<string> Found =>
    [
        "alpha", "--cached alpha", "alpha HEAD", "alpha v1 main", "alpha HEAD:src", "alpha HEAD^{tree}",
        "-n alpha HEAD:text", "alpha HEAD:forced.dat",
        "--untracked alpha", "--untracked --no-exclude-standard alpha", "--untracked --exclude-standard alpha src",
        "alpha src", "alpha -- *.md", "alpha HEAD -- src :!*.c", "alpha :(icase)TEXT", "-- -B", "-e -B -- text",
        "--max-depth 0 alpha",
        "--max-depth=1 -l a HEAD",
        "--max-depth 0 a src",
        "--no-recursive a",
        "--no-recursive -r a",
        "-G a+b", "-E a+b", "-F a.b", @"-P \d\d", "-E -F a|b", "-E --no-extended-regexp a|b", "-i ALPHA", "-i É",
        "-w alpha", "-wi alpha", "-v a", "-vc a",
        "-e gamma -e sum", "gamma\nsum", "-f ../patterns", "-e alpha --and -e beta", "-e alpha --and --not -e beta",
        "-e gamma --or -e sum",
        "-e alpha --and ( -e beta -e end )",
        "--not ( -e a -e e )",
        "--all-match -e gamma -e alpha",
        "--all-match ( -e gamma -e sum ) -e int",
        "-n alpha", "--column beta", "--column -v -e alpha --and -e beta", "-c alpha", "-hc alpha", "-l alpha",
        "--name-only alpha HEAD", "-L alpha", "-L alpha HEAD",
        "-IL sum", "-o al[a-z]*", "-on --column ab", "-oE a|ab", @"-oP al\Kph", "-h alpha", "-h -H alpha",
        "-z -n alpha", "-zl alpha HEAD", "-zc alpha",
        "-q alpha", "-q alpha HEAD", "-qL alpha", "-m1 a", "-m 2 -c a", "-m1 -A2 a", "-a alpha", "-I alpha",
        "-I sum HEAD",
        "-A1 sum", "-B 2 sum", "-C1 -n sum", "-2 sum", "-n1 sum", "--context=1 sum HEAD", "--after 1 sum", "-p return",
        "-pn -B1 return", "-p gamma", "-W goto", "-Wn sum HEAD",
        "--heading -n alpha", "--break alpha", "--heading --break -C1 sum", "--color -n --column alpha",
        "--color=always -C1 -p sum", "--color -c alpha", "--color --no-color alpha",
        "--textconv converted", "--textconv converted HEAD", "--textconv --no-textconv gamma", "--threads 1 a",
        "--threads=7 a HEAD", "-n ^$", "-c ^$ HEAD",
    ];

    [Theory]
    [MemberData(nameof(Found))]
    public void Flags_print_what_git_prints(string arguments)
    {
        Needs.GitVersionFor(arguments, "-on --column", 2, 56);
        GrepCorpus.Compare(corpus.Repo, ["grep", .. arguments.Split(' ')]).AssertSuccess();
    }

    [Theory]
    [InlineData("alpha")]
    [InlineData("--full-name alpha")]
    [InlineData("alpha HEAD -- ..")]
    [InlineData("-z alpha :/")]
    [InlineData("--untracked alpha")]
    [InlineData("-l a -- :!deep")]
    public void A_subfolder_limits_the_search_and_shortens_the_names(string arguments) =>
        GrepCorpus.Compare(corpus.Repo.At("src"), ["grep", .. arguments.Split(' ')]).AssertSuccess();

    [Theory]
    [InlineData("grep.lineNumber=true", "alpha")]
    [InlineData("grep.lineNumber=true", "--no-line-number alpha")]
    [InlineData("grep.column=true", "alpha")]
    [InlineData("grep.fullName=true", "alpha")]
    [InlineData("grep.patternType=perl", @"\w{5}")]
    [InlineData("grep.patternType=fixed", "-E al+")]
    [InlineData("grep.extendedRegexp=true", "al+")]
    [InlineData("grep.threads=3", "alpha")]
    [InlineData("core.quotePath=false", "alpha ..")]
    [InlineData("diff.cpp.binary=true", "sum")]
    [InlineData("diff.cpp.funcname=^ *int", "-p return")]
    [InlineData("color.ui=always", "alpha")]
    [InlineData("color.grep=true", "alpha")]
    [InlineData("color.grep.match=ul no-bold brightblue #a0b1c2", "--color -C1 sum")]
    [InlineData("color.grep.selected=reset normal 200 italic", "--color sum")]
    [InlineData("color.grep.separator=", "--color -C1 sum")]
    [InlineData("color.grep.function=9 default", "--color -p return")]
    public void Settings_count_as_in_git(string setting, string arguments) =>
        GrepCorpus.Compare(corpus.Repo.At("src"), ["-c", setting, "grep", .. arguments.Split(' ')]).AssertSuccess();

    [Theory]
    [InlineData("absent", 1)]
    [InlineData("-q absent HEAD", 1)]
    [InlineData("-m0 alpha", 1)]
    [InlineData("--all-match -e gamma -e sum", 1)]
    [InlineData("-n", 128)]
    [InlineData("alpha nowhere", 128)]
    [InlineData("alpha nowhere --", 128)]
    [InlineData("alpha -n", 128)]
    [InlineData("alpha -- ../outside", 128)]
    [InlineData("--cached alpha HEAD", 128)]
    [InlineData("--cached --untracked alpha", 128)]
    [InlineData("--untracked --recurse-submodules alpha", 128)]
    [InlineData("--exclude-standard alpha", 128)]
    [InlineData("-e a --and", 128)]
    [InlineData("( -e a", 128)]
    [InlineData("-f nowhere", 128)]
    [InlineData("--threads -1 a", 128)]
    [InlineData("-A x a", 129)]
    [InlineData("--color=sometimes a", 129)]
    [InlineData("--cached=1 a", 129)]
    [InlineData("-e", 129)]
    public void Failures_exit_as_in_git(string arguments, int code) =>
        GrepCorpus.Compare(corpus.Repo, ["grep", .. arguments.Split(' ')]).AssertExit(code);

    [Theory]
    [InlineData("--no-index")]
    [InlineData("-O")]
    [InlineData("--open-files-in-pager")]
    public void Flags_that_are_not_supported_are_refused_by_name(string flag) =>
        corpus.Repo.PCheckout("grep", flag, "alpha").AssertExit(129, flag);

    [Fact]
    public void A_terminal_gets_colour()
    {
        var result = corpus.Repo.PCheckout(
            session => session with { Terminal = session.Terminal with { OutputDisplay = Display.Colour } },
            "grep",
            "gamma");

        Assert.Equal(corpus.Repo.Git("grep", "--color", "gamma").Output, result.Output);
    }

    [Theory]
    [InlineData("LC_ALL", "C", "-on caf.")]
    [InlineData("LC_ALL", "C", @"-oiP \w+\b.")]
    [InlineData("GIT_LITERAL_PATHSPECS", "1", "alpha -- *.md text")]
    [InlineData("GIT_GLOB_PATHSPECS", "1", "a -- *.txt")]
    [InlineData("GIT_NOGLOB_PATHSPECS", "1", "a -- *.md :(glob)*.txt")]
    [InlineData("GIT_ICASE_PATHSPECS", "true", "alpha -- TEXT")]
    public void The_environment_counts_as_in_git(string variable, string value, string arguments)
    {
        Dictionary<string, string?> environment = new() { [variable] = value };
        string[] command = ["grep", .. arguments.Split(' ')];

        Assert.Equal(
            RunResult.Of("git", corpus.Repo.Root, command, environment: environment).AssertSuccess().OutputBytes,
            corpus.Repo.PCheckoutProcess(environment, command).OutputBytes);
    }

    [Fact]
    public void Random_combinations_of_flags_print_what_git_prints()
    {
        // An older git miscounts the columns of -o.
        Needs.GitVersion(2, 56);
        var flag = Gen.OneOf(
            "-n", "-n", "--column", "-c", "-l", "-L", "-o", "-h", "-z", "-m1", "-m2", "-A1", "-B1", "-C3", "-p", "-W",
            "-a", "-I", "-v", "-w", "-i",
            "--heading", "--break", "--color", "--all-match", "--cached", "--textconv");
        var pattern = Gen.OneOf("a", "sum", "return", "^$", "int", "a*", "b.*a", "^ *", "[gm]a", "}");
        var term = Gen.Select(
            Gen.OneOf("", "", "", "--and", "--not", "--and --not"),
            pattern,
            (join, text) => (string[])[.. join.Split(' ', StringSplitOptions.RemoveEmptyEntries), "-e", text]);

        Seeded.Check(Gen.Select(flag.Array[1, 5], pattern, term.Array[0, 2]), 250, example =>
            GrepCorpus.Compare(
                corpus.Repo,
                ["grep", .. example.Item1, "-e", example.Item2, .. example.Item3.SelectMany(words => words)]));
    }
}
