using CsCheck;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Tests.Patterns;

public class IgnoreRulesTests
{
    private static readonly Gen<string> RuleFile = Gen.Select(
        Gen.OneOf("", "", "\uFEFF"),
        Gen.Select(
            Gen.OneOf("", "", "!", "!", "/", " "),
            Gen.OneOf(RandomRules.Pattern, RandomRules.Path),
            Gen.OneOf("", "", "/", " ", "\\ ", "\t"),
            Gen.OneOf("\n", "\r\n"),
            string.Concat).Array[0, 8],
        Gen.Bool,
        (bom, lines, cut) => bom + (cut ? string.Concat(lines).TrimEnd('\n') : string.Concat(lines)));

    [Fact]
    public void Random_rule_files_ignore_what_git_ignores()
    {
        Needs.GitVersion(2, 52);
        using var repo = TestRepo.Create().Config("core.excludesFile", "../user-ignore");
        string[] files =
            ["../user-ignore", ".git/info/exclude", ".gitignore", "a/.gitignore", "a/b/.gitignore", "ab/.gitignore"];
        int ignoredInAll = 0;
        for (uint seed = 1; seed <= 120; seed++)
        {
            foreach (var (file, content) in files.Zip(RuleFile.Array[files.Length].Draw(seed)))
            {
                repo.Write(file, content);
            }

            string setting = $"core.ignorecase={seed % 2 == 0}";
            string[] paths = RandomRules.Path.Array[150].Draw(seed);
            var rules = new IgnoreRules(
                Repositories.Open(new Invocation { Directory = repo.Root, Settings = [setting] }),
                path => repo.Exists(path.ToText()) ? repo.ReadBytes(path.ToText()) : null);

            string[] expected = repo.Ask(paths, "-c", setting, "check-ignore");

            Assert.Equal(
                expected,
                paths.Where(path => rules.IsIgnored(GitPath.From(path), Directory.Exists(repo.PathOf(path)))));
            ignoredInAll += expected.Length;
        }

        Assert.InRange(ignoredInAll, 2000, 16000);
    }
}
