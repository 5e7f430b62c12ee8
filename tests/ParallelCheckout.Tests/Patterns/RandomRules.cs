using System.Text;
using CsCheck;

namespace ParallelCheckout.Tests.Patterns;

/// <summary>Patterns and paths over so few letters that many of them match.</summary>
internal static class RandomRules
{
    public static Gen<string> Pattern { get; } = Joined(
        1, 5, "a", "a", "b", "A", "B", ".", "é", "/", "/", "*", "*", "*", "**", "**/", "/**", "/**/", "?", "\\a", "\\A",
        "\\*", "\\/", "\\", "[", "]", "-", "!", "#",
        "[ab]", "[!a]", "[^b]", "[A]", "[a-c]", "[A-C]", "[]a]", "[a-]", "[b-a]", "[--.]", "[a-b-.]", "[\\]]", "[/]",
        "[[:alpha:]]", "[[:upper:].]", "[[:lower:]]",
        "[![:punct:]]", "[[:xdigit:]]", "[[:nope:]]", "[[:a]", "[[::]]", "[[:]");

    public static Gen<string> Path { get; } = Gen.OneOf(
        "a", "a", "b", "A", "B", "ab", "ba", "aa", "a.b", ".a", "é", "]", "-", "!a", "#", "a b")
        .Array[1, 4].Select(parts => string.Join('/', parts));

    public static Gen<string> Joined(int fewest, int most, params string[] pieces) =>
        Gen.OneOf(pieces).Array[fewest, most].Select(parts => string.Concat(parts));

    public static T Draw<T>(this Gen<T> generator, uint seed) => generator.Generate(new PCG(seed, 1), null, out _);

    /// <summary>The fields that a git command prints for these paths, with <c>-z --stdin</c>.</summary>
    public static string[] Ask(this TestRepo repo, IEnumerable<string> paths, params string[] command)
    {
        var result = repo.GitWithInput(
            Encoding.UTF8.GetBytes(string.Concat(paths.Select(path => $"{path}\0"))), [.. command, "-z", "--stdin"]);
        Assert.True(result.ExitCode < 2, result.Error);
        return result.Output.Split('\0')[..^1];
    }
}
