using System.Text;
using CsCheck;
using ParallelCheckout.Patterns;

namespace ParallelCheckout.Tests.Patterns;

public class GlobTests
{
    [Theory]
    [InlineData("false")]
    [InlineData("true")]
    public void Random_patterns_match_the_paths_that_git_matches(string ignoreCase)
    {
        // Older versions read "a**/b" as "a" followed by "**/b".
        Needs.GitVersion(2, 52);
        string[] patterns =
        [
            .. RandomRules.Pattern.Array[2500].Draw(1)
                .Select(pattern => $"/{pattern}")
                .Where(pattern => !pattern.EndsWith('/'))
        ];
        string[] paths = [.. RandomRules.Path.Array[300].Draw(2).Distinct()];
        using var repo = TestRepo.Create().Config("core.ignorecase", ignoreCase)
            .Write(".gitattributes", string.Concat(patterns.Select((pattern, i) => $"{pattern} p{i}\n")));

        var expected = repo.Ask(paths, "check-attr", "--all")
            .Chunk(3)
            .Select(fields => (Path: fields[0], Name: fields[1]))
            .ToHashSet();

        Assert.True(expected.Count > 5000, "Too few matches to prove much.");
        var options = GlobOptions.PathName | (ignoreCase == "true" ? GlobOptions.IgnoreCase : 0);
        Assert.Empty(
            from i in Enumerable.Range(0, patterns.Length)
            from path in paths
            where expected.Contains((path, $"p{i}")) != Matches(patterns[i][1..], path, options)
            select $"{patterns[i]} on {path}");
    }

    [Theory]
    [InlineData("a*c", "a/b/c", true)]
    [InlineData("a?b", "a/b", true)]
    [InlineData("a[/]b", "a/b", true)]
    [InlineData("**/a", "a", false)]
    public void Without_path_names_a_slash_is_a_byte_like_any_other(string pattern, string text, bool expected) =>
        Assert.Equal(expected, Matches(pattern, text, GlobOptions.None));

    [Theory]
    [InlineData("*a", "a")]
    [InlineData("**/a*/", "a/")]
    public void A_pattern_that_defeats_backtracking_is_answered(string patternPiece, string textPiece)
    {
        string pattern = string.Concat(Enumerable.Repeat(patternPiece, 100)),
            text = string.Concat(Enumerable.Repeat(textPiece, 400));

        Assert.False(Matches($"{pattern}b", $"{text}c", GlobOptions.PathName));
        Assert.True(Matches($"{pattern}b", $"{text}b", GlobOptions.PathName));
    }

    private static bool Matches(string pattern, string text, GlobOptions options) =>
        Glob.IsMatch(Encoding.UTF8.GetBytes(pattern), Encoding.UTF8.GetBytes(text), options);
}
