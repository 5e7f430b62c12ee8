using System.Text.RegularExpressions;

namespace ParallelCheckout.Tests.Manual;

/// <summary>A Markdown page of the manual, parted into its fenced blocks and the prose between them.</summary>
internal sealed partial class Page
{
    /// <param name="name">The path from the top of the source, with forward slashes.</param>
    public Page(string name)
    {
        Name = name;
        string text = File.ReadAllText(FullPath).ReplaceLineEndings("\n");
        Blocks =
        [
            .. Fence()
                .Matches(text)
                .Select(match => new Block(
                    match.Groups[1].Value,
                    match.Groups[2].Value.Split(
                        '\n', StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries)))
        ];
        Prose = Fence().Replace(text, "");
    }

    public static IEnumerable<Page> All => Directory.GetFiles(Path.Combine(Wine.SourceFolder, "docs"), "*.md")
        .Select(file => $"docs/{Path.GetFileName(file)}").Order().Prepend("README.md").Select(name => new Page(name));

    public string Name { get; }

    public string FullPath => Path.GetFullPath(Name, Wine.SourceFolder);

    public Block[] Blocks { get; }

    public string Prose { get; }

    /// <summary>The targets of links and images, other than those on the web.</summary>
    public IEnumerable<string> Links =>
        Link()
            .Matches(Code().Replace(Prose, ""))
            .Select(match => match.Groups[1].Value)
            .Where(target => !target.Contains("://", StringComparison.Ordinal));

    /// <summary>Each heading as GitHub spells it after "#".</summary>
    public IEnumerable<string> Anchors => Heading().Matches(Prose).Select(match => string.Concat(
        match.Groups[1].Value.ToLowerInvariant()
            .Replace(' ', '-')
            .Where(letter => char.IsLetterOrDigit(letter) || letter is '-' or '_')));

    /// <summary>What stands between backticks.</summary>
    public static IEnumerable<string> CodeIn(string text) =>
        Code().Matches(text).Select(match => match.Groups[1].Value);

    [GeneratedRegex(@"^ *```(\w*)\n(.*?)^ *```$", RegexOptions.Multiline | RegexOptions.Singleline)]
    private static partial Regex Fence();

    [GeneratedRegex(@"\]\(([^)\s]+)\)")]
    private static partial Regex Link();

    [GeneratedRegex("^#+ (.+)$", RegexOptions.Multiline)]
    private static partial Regex Heading();

    [GeneratedRegex("`([^`\n]+)`")]
    private static partial Regex Code();

    public sealed record Block(string Language, string[] Lines);
}
