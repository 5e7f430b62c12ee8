using System.CommandLine;
using System.Text;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Search;
using ParallelCheckout.Search.Matching;
using ParallelCheckout.Search.Sources;
using ParallelCheckout.Search.Syntax;

namespace ParallelCheckout.Cli.Commands;

/// <summary>The flags of grep, and what they fill in. A long name can also be given as <c>--no-name</c>.</summary>
internal sealed class GrepFlags
{
    private readonly Subcommand command;
    private readonly Dictionary<Option, Action<string?>> meanings = [];
    private Func<string, Stream> open = File.OpenRead;

    public GrepFlags(Subcommand command)
    {
        this.command = command;
        Switch(["--cached"], "Search the index and not the work tree.", on => Scope.Cached = on);
        Switch(["--untracked"], "Also search files that git does not track.", on => Scope.Untracked = on);
        Switch(
            ["--exclude-standard"],
            "With --untracked, leave ignored files out (the default).",
            on => Scope.ExcludeIgnored = on);
        Switch(["--recurse-submodules"], "Also search active submodules.", on => Scope.Submodules = on);
        Switch(["--recursive", "-r"], "Search subfolders (the default).", on => Scope.MaxDepth = on ? -1 : 0);
        Number(
            ["--max-depth"],
            "levels",
            "Go at most this many folders below each path.",
            n => Scope.MaxDepth = n,
            whenOff: -1);
        Switch(
            ["--text", "-a"],
            "Treat binary files as text.",
            on => Search.Binary = on ? BinaryFiles.AsText : BinaryFiles.Mention);
        Switch(["-I"], "Skip binary files.", _ => Search.Binary = BinaryFiles.Skip);
        Switch(
            ["--textconv"], "Search what a diff driver's textconv program prints.", on => Search.TextConversion = on);
        Switch(
            ["--decode"],
            "Read files by their byte order mark or working-tree-encoding. Not in git.",
            on => Search.Decode = on);
        Switch(["--crlf"], "Let $ match before CRLF too. Not in git.", on => Search.Crlf = on);

        Text("-e", "pattern", "Search for this pattern.", AddPatterns);
        Text("-f", "file", "Read patterns from a file, one a line; - is standard input.", AddPatternsFrom);
        Switch(["--and"], "Both patterns must match the line. ( and ) group patterns.", _ => Add(TermKind.And));
        Switch(["("], null, _ => Add(TermKind.Open));
        Switch([")"], null, _ => Add(TermKind.Close));
        Switch(["--or"], "Either pattern may match the line (the default).", _ => { });
        Switch(["--not"], "The next pattern must not match the line.", _ => Add(TermKind.Not));
        Switch(["--all-match"], "Report only files in which every pattern matches.", on => Search.AllMatch = on);
        Switch(
            ["--basic-regexp", "-G"],
            "Patterns are POSIX basic expressions (the default).",
            _ => Search.Syntax = PatternSyntax.Basic);
        Switch(
            ["--extended-regexp", "-E"],
            "Patterns are POSIX extended expressions.",
            on => Search.Syntax = on ? PatternSyntax.Extended : default);
        Switch(
            ["--fixed-strings", "-F"],
            "Patterns are plain text.",
            on => Search.Syntax = on ? PatternSyntax.Fixed : default);
        Switch(
            ["--perl-regexp", "-P"],
            "Patterns are Perl-compatible expressions.",
            on => Search.Syntax = on ? PatternSyntax.Perl : default);
        Switch(["--ignore-case", "-i"], "Ignore letter case.", on => Search.IgnoreCase = on);
        Switch(["--word-regexp", "-w"], "Match whole words only.", on => Search.WholeWords = on);
        Switch(["--invert-match", "-v"], "Select the lines that do not match.", on => Search.Invert = on);
        Number(["--max-count", "-m"], "lines", "Stop after this many lines of each file.", n => Search.MaxCount = n);

        Switch(["--line-number", "-n"], "Show line numbers.", on => Search.LineNumbers = on);
        Switch(["--column"], "Show the column of the first match.", on => Search.Columns = on);
        Switch(["-h"], "Hide file names.", _ => Search.FileNames = false);
        Switch(["-H"], "Show file names (the default).", _ => Search.FileNames = true);
        Switch(["--full-name"], "Show paths from the top of the work tree.", on => Search.FullNames = on);
        Switch(
            ["--files-with-matches", "--name-only", "-l"],
            "List the files that match.",
            on => Search.ListMatching = on);
        Switch(["--files-without-match", "-L"], "List the files that do not match.", on => Search.ListOthers = on);
        Switch(["--count", "-c"], "Count the matching lines of each file.", on => Search.Count = on);
        Switch(["--only-matching", "-o"], "Show only the matching parts.", on => Search.OnlyMatching = on);
        Switch(
            ["--quiet", "-q"], "Print nothing; the exit code says whether anything matched.", on => Search.Quiet = on);
        Switch(["--null", "-z"], "End names and numbers with NUL, and quote nothing.", on => Search.NulSeparated = on);
        Switch(["--heading"], "Show a file's name once, above its matches.", on => Search.Heading = on);
        Switch(["--break"], "Put an empty line between files.", on => Search.Break = on);
        Declare(
            command.Optional("always|never|auto", "Colour the output.", "--color"),
            (on, when) => Colour = ColourOf(on ? when : "never"));
        Number(
            ["--context", "-C"],
            "lines",
            "Show this many lines around each match. -NUM says the same.",
            n => Search.Before = Search.After = n,
            least: 0);
        Number(
            ["--before-context", "-B"],
            "lines",
            "Show this many lines before each match.",
            n => Search.Before = n,
            least: 0);
        Number(
            ["--after-context", "-A"],
            "lines",
            "Show this many lines after each match.",
            n => Search.After = n,
            least: 0);
        Switch(
            ["--show-function", "-p"],
            "Show the line that starts the function around a match.",
            on => Search.FunctionLine = on);
        Switch(
            ["--function-context", "-W"], "Show the whole function around a match.", on => Search.WholeFunction = on);
        Number(["--threads"], "count", "Use this many workers; 0 lets pcheckout choose.", n => Threads = n);
    }

    public SearchOptions Search { get; private set; } = new();

    public SearchScope Scope { get; } = new();

    /// <summary>Null for "only on a terminal".</summary>
    public bool? Colour { get; private set; }

    public int? Threads { get; private set; }

    /// <summary>The order of the flags is part of their meaning, so each is applied in its turn.</summary>
    public void Read(CommandLine line, GitConfig config, Session session)
    {
        (Search, Colour, open) = (SearchSettings.Defaults(config), SearchSettings.WantsColour(config), session.Open);
        foreach (var use in line.Uses)
        {
            meanings[use.Option](use.Value);
        }

        // With no -e, the first operand is the pattern, and a "--" before it lets it start with a dash.
        string[] operands = line.Paths is { } rest ? ["--", .. rest] : line.Operands;
        if (Search.Terms.Count == 0)
        {
            operands = line.Paths ?? operands;
            AddPatterns(operands is [var pattern, ..]
                ? pattern
                : throw CheckoutException.Fatal("A pattern is missing. See 'pcheckout grep --help'."));
            operands = operands[1..];
        }

        Scope.Operands = operands;
    }

    /// <param name="description">Null hides it from the help.</param>
    private void Switch(string[] names, string? description, Action<bool> apply) =>
        Declare(command.Flag(description, names[0], names[1..]), (on, _) => apply(on));

    private void Text(string name, string valueName, string description, Action<string> apply) =>
        Declare(command.Valued(valueName, description, name), (_, text) => apply(text!));

    private void Number(
        string[] names, string unit, string help, Action<int> apply, int least = int.MinValue, int whenOff = 0) =>
        Declare(command.Valued(unit, help, names[0], names[1..]), (on, text) => apply(!on ? whenOff
            : int.TryParse(text, out int number) && number >= least ? number
            : throw command.Line!.Misuse(
                $"{names[0]} takes a number{(least == 0 ? " from 0 up" : "")}, not '{text}'.")));

    /// <param name="apply">Is told whether the flag came without "no-", and its value.</param>
    private void Declare(Option option, Action<bool, string?> apply)
    {
        meanings[option] = value => apply(true, value);
        foreach (string name in option.Aliases.Prepend(option.Name))
        {
            if (name is ['-', '-', ..] and not ("--and" or "--not"))
            {
                meanings[command.Flag(null, $"--no-{name[2..]}")] = _ => apply(false, null);
            }
        }
    }

    private bool? ColourOf(string? when) => when?.ToLowerInvariant() switch
    {
        null or "always" => true,
        "never" => false,
        "auto" => null,
        _ => throw command.Line!.Misuse($"--color takes always, never or auto, not '{when}'."),
    };

    private void Add(TermKind kind) => Search.Terms.Add(new SearchTerm(kind));

    /// <summary>Each line is a pattern.</summary>
    private void AddPatterns(string text) => AddPatterns(text.Split('\n'), Encoding.UTF8);

    /// <summary>Each line that is not empty is a pattern, in whatever bytes it has.</summary>
    private void AddPatternsFrom(string file)
    {
        using var reader = new StreamReader(open(file), Encoding.Latin1, detectEncodingFromByteOrderMarks: false);
        AddPatterns(reader.ReadToEnd().Split(["\r\n", "\n"], StringSplitOptions.RemoveEmptyEntries), Encoding.Latin1);
    }

    private void AddPatterns(string[] lines, Encoding encoding) =>
        Search.Terms.AddRange(lines.Select(line => new SearchTerm(TermKind.Pattern, encoding.GetBytes(line))));
}
