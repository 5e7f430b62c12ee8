using System.Text;
using CsCheck;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Tests.Sparse;

public sealed class SparseRulesTests
{
    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void Any_rules_include_the_paths_that_git_includes(bool cone)
    {
        string[] folders = ["", "a/", "a/b/", "a/b/c/", "B/", "B/a/", "x*/"];
        string[] paths =
        [
            .. folders.SelectMany(folder => new[] { $"{folder}f", $"{folder}g.c" })
                .Append("B/b")
                .Order(StringComparer.Ordinal)
        ];
        var folder = Gen.OneOf("/a/", "/a/b/", "/a/b/c/", "/b/", "/B/", "/B/a/", "/B/b/", "/x\\*/");
        var line = cone
            ? Gen.OneOf(
                folder,
                folder,
                folder.Select(name => $"{name}\n!{name}*/"),
                Gen.OneOf("/*", "!/a/*/", "/a", "/x*/", "# note", ""))
            : Gen.Select(
                Gen.OneOf("", "", "!"),
                Gen.OneOf(folder, Gen.OneOf("/*", "/*/", "*.c", "f", "b", "b/", "a/**/f", "/a/*", "**/a/")),
                (sign, pattern) => sign + pattern);
        using var repo = TestRepo.Create().Commit("main", paths.Select(path => (TestFile)(path, ""))).Checkout("main");
        var random = new PCG(1, 4);
        for (int round = 0; round < 60; round++)
        {
            byte[] file = Encoding.UTF8.GetBytes(
                (cone ? "/*\n!/*/\n" : "") + string.Join('\n', line.Array[1, 4].Generate(random, null, out _)));
            string[] settings =
                ["core.sparseCheckout=true", $"core.sparseCheckoutCone={cone}", $"core.ignoreCase={round % 3 == 0}"];
            Directory.CreateDirectory(repo.PathOf(".git/info"));
            repo.Write(".git/info/sparse-checkout", file)
                .Setup(
                    [.. settings.SelectMany(setting => new[] { "-c", setting }), "read-tree", "--reset", "-u", "HEAD"]);

            var rules = SparseRules.Parse(
                file, cone ? SparseMode.Cone : SparseMode.Patterns, GitConfig.Of(settings), null);

            Assert.True(
                paths.All(path => repo.Exists(path) == rules.Includes(GitPath.From(path))),
                $"{settings[^1]}\n{Encoding.UTF8.GetString(file)}");
        }
    }
}
