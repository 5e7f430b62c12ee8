using ParallelCheckout.Search;
using ParallelCheckout.Search.Matching;
using ParallelCheckout.Search.Syntax;

namespace ParallelCheckout.Cli.Commands;

/// <summary>One flag of grep. A long name can also be given as <c>--no-name</c>.</summary>
/// <param name="Description">Null hides it from the help.</param>
internal sealed record GrepFlag(
    string[] Names,
    string? Description,
    Action<GrepRequest, GrepFlagUse> Apply,
    string? ValueName = null,
    bool ValueIsOptional = false);

/// <summary>How a flag was given: with which value, and whether without "no-".</summary>
internal sealed record GrepFlagUse(GrepFlag Flag, bool On, string? Value = null)
{
    public int Number(int whenOff, int least = int.MinValue) => !On ? whenOff
        : int.TryParse(Value, out int number) && number >= least ? number
        : throw GrepFlags.Misuse(
            $"{Flag.Names[0]} takes a number{(least == 0 ? " from 0 up" : "")}, not '{Value}'.");

    public string Text => On ? Value! : throw GrepFlags.Misuse($"{Flag.Names[0]} has no opposite.");
}

internal static class GrepFlags
{
    public static GrepFlag[] All { get; } =
    [
        new(["--cached"], "Search the index and not the work tree.", (r, use) => r.Scope.Cached = use.On),
        new(["--untracked"], "Also search files that git does not track.", (r, use) => r.Scope.Untracked = use.On),
        new(
            ["--exclude-standard"],
            "With --untracked, leave ignored files out (the default).",
            (r, use) => r.Scope.ExcludeIgnored = use.On),
        new(["--recurse-submodules"], "Also search active submodules.", (r, use) => r.Scope.Submodules = use.On),
        new(["--recursive", "-r"], "Search subfolders (the default).", (r, use) => r.Scope.MaxDepth = use.On ? -1 : 0),
        new(
            ["--max-depth"],
            "Go at most this many folders below each path.",
            (r, use) => r.Scope.MaxDepth = use.Number(-1),
            "levels"),
        new(
            ["--text", "-a"],
            "Treat binary files as text.",
            (r, use) => r.Search.Binary = use.On ? BinaryFiles.AsText : BinaryFiles.Mention),
        new(["-I"], "Skip binary files.", (r, _) => r.Search.Binary = BinaryFiles.Skip),
        new(
            ["--textconv"],
            "Search what a diff driver's textconv program prints.",
            (r, use) => r.Search.TextConversion = use.On),
        new(
            ["--decode"],
            "Read files by their byte order mark or working-tree-encoding. Not in git.",
            (r, use) => r.Search.Decode = use.On),
        new(["--crlf"], "Let $ match before CRLF too. Not in git.", (r, use) => r.Search.Crlf = use.On),

        new(["-e"], "Search for this pattern.", (r, use) => r.AddPatterns(use.Text), "pattern"),
        new(
            ["-f"],
            "Read patterns from a file, one a line; - is standard input.",
            (r, use) => r.AddPatternsFrom(use.Text),
            "file"),
        new(["--and"], "Both patterns must match the line. ( and ) group patterns.", (r, _) => r.Add(TermKind.And)),
        new(["("], null, (r, _) => r.Add(TermKind.Open)),
        new([")"], null, (r, _) => r.Add(TermKind.Close)),
        new(["--or"], "Either pattern may match the line (the default).", (_, _) => { }),
        new(["--not"], "The next pattern must not match the line.", (r, _) => r.Add(TermKind.Not)),
        new(
            ["--all-match"],
            "Report only files in which every pattern matches.",
            (r, use) => r.Search.AllMatch = use.On),
        new(
            ["--basic-regexp", "-G"],
            "Patterns are POSIX basic expressions (the default).",
            (r, _) => r.Search.Syntax = PatternSyntax.Basic),
        new(
            ["--extended-regexp", "-E"],
            "Patterns are POSIX extended expressions.",
            (r, use) => r.Search.Syntax = use.On ? PatternSyntax.Extended : default),
        new(
            ["--fixed-strings", "-F"],
            "Patterns are plain text.",
            (r, use) => r.Search.Syntax = use.On ? PatternSyntax.Fixed : default),
        new(
            ["--perl-regexp", "-P"],
            "Patterns are Perl-compatible expressions.",
            (r, use) => r.Search.Syntax = use.On ? PatternSyntax.Perl : default),
        new(["--ignore-case", "-i"], "Ignore letter case.", (r, use) => r.Search.IgnoreCase = use.On),
        new(["--word-regexp", "-w"], "Match whole words only.", (r, use) => r.Search.WholeWords = use.On),
        new(["--invert-match", "-v"], "Select the lines that do not match.", (r, use) => r.Search.Invert = use.On),
        new(
            ["--max-count", "-m"],
            "Stop after this many lines of each file.",
            (r, use) => r.Search.MaxCount = use.Number(0),
            "lines"),

        new(["--line-number", "-n"], "Show line numbers.", (r, use) => r.Search.LineNumbers = use.On),
        new(["--column"], "Show the column of the first match.", (r, use) => r.Search.Columns = use.On),
        new(["-h"], "Hide file names.", (r, _) => r.Search.FileNames = false),
        new(["-H"], "Show file names (the default).", (r, _) => r.Search.FileNames = true),
        new(["--full-name"], "Show paths from the top of the work tree.", (r, use) => r.Search.FullNames = use.On),
        new(
            ["--files-with-matches", "--name-only", "-l"],
            "List the files that match.",
            (r, use) => r.Search.ListMatching = use.On),
        new(
            ["--files-without-match", "-L"],
            "List the files that do not match.",
            (r, use) => r.Search.ListOthers = use.On),
        new(["--count", "-c"], "Count the matching lines of each file.", (r, use) => r.Search.Count = use.On),
        new(["--only-matching", "-o"], "Show only the matching parts.", (r, use) => r.Search.OnlyMatching = use.On),
        new(
            ["--quiet", "-q"],
            "Print nothing; the exit code says whether anything matched.",
            (r, use) => r.Search.Quiet = use.On),
        new(
            ["--null", "-z"],
            "End names and numbers with NUL, and quote nothing.",
            (r, use) => r.Search.NulSeparated = use.On),
        new(["--heading"], "Show a file's name once, above its matches.", (r, use) => r.Search.Heading = use.On),
        new(["--break"], "Put an empty line between files.", (r, use) => r.Search.Break = use.On),
        new(
            ["--color"],
            "Colour the output.",
            (r, use) => r.Colour = Colour(use),
            "always|never|auto",
            ValueIsOptional: true),
        new(
            ["--context", "-C"],
            "Show this many lines around each match. -NUM says the same.",
            (r, use) => r.Search.Before = r.Search.After = use.Number(0, least: 0),
            "lines"),
        new(
            ["--before-context", "-B"],
            "Show this many lines before each match.",
            (r, use) => r.Search.Before = use.Number(0, least: 0),
            "lines"),
        new(
            ["--after-context", "-A"],
            "Show this many lines after each match.",
            (r, use) => r.Search.After = use.Number(0, least: 0),
            "lines"),
        new(
            ["--show-function", "-p"],
            "Show the line that starts the function around a match.",
            (r, use) => r.Search.FunctionLine = use.On),
        new(
            ["--function-context", "-W"],
            "Show the whole function around a match.",
            (r, use) => r.Search.WholeFunction = use.On),
        new(
            ["--threads"],
            "Use this many workers; 0 lets pcheckout choose.",
            (r, use) => r.Threads = use.Number(0),
            "count"),
    ];

    public static CheckoutException Misuse(string problem) =>
        CheckoutException.Usage($"{problem} See 'pcheckout grep --help'.");

    private static bool? Colour(GrepFlagUse use) => (use.On ? use.Value?.ToLowerInvariant() : "never") switch
    {
        null or "always" => true,
        "never" => false,
        "auto" => null,
        _ => throw Misuse($"--color takes always, never or auto, not '{use.Value}'."),
    };
}
