using System.Text;
using CsCheck;
using ParallelCheckout.Conversion;
using ParallelCheckout.Repository;
using ParallelCheckout.Tests.Patterns;

namespace ParallelCheckout.Tests.Conversion;

public class AttributesTests
{
    private static readonly string[] Names = ["text", "x", "m1"];

    private static readonly Gen<string> Line = Gen.Select(
        Gen.OneOf("", "", "", " ", "\t"),
        Gen.OneOf(
            RandomRules.Pattern,
            Gen.OneOf("*", "a*", "*b", "a/**", "/a", "b/"),
            Gen.OneOf(
                "[attr]m1", "[attr]m2", "[attr]binary", "[attr]", "[attr]-x", "\"a b\"", "\"\\141\"", "\"\\303\\251\"",
                "\"a", "\"a\\q\"", "\"!a\"", "\\!a")),
        RandomRules.Joined(
            0, 4, " text", " -text", " !text", "\ttext=auto", " x", " x=", " x=a=b", " -x=1", " m1", " m1", " -m1",
            " m1=v", " m2", " !m2", " binary", " other", " b@d", " --x", " #"),
        Gen.OneOf("\n", "\n", "\r\n", " \n"),
        string.Concat);

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void Random_attribute_files_give_the_values_that_git_gives(bool fromIndex)
    {
        Needs.GitVersion(2, 52);
        using var repo = TestRepo.Create().Config("core.attributesFile", "../user-attributes");
        string[] inTree = [".gitattributes", "a/.gitattributes", "a/b/.gitattributes"];
        string[] files = ["../user-attributes", ".git/info/attributes", .. inTree];
        var ruleFile = Gen.Select(
            Gen.OneOf("", "\uFEFF"), Line.Array[0, 10], (bom, lines) => bom + string.Concat(lines));
        var seen = new HashSet<string>();
        for (uint seed = 1; seed <= 70; seed++)
        {
            foreach (var (file, content) in files.Zip(ruleFile.Array[files.Length].Draw(seed)))
            {
                repo.Write(file, content);
            }

            string setting = $"core.ignorecase={seed % 2 == 0}";
            string[] paths = RandomRules.Path.Array[80].Draw(seed);
            var attributes = new Attributes(
                Repositories.Open(new Invocation { Directory = repo.Root, Settings = [setting] }),
                inTree.Select(file => (GitPath.From(file),
                    fromIndex ? AttributeFile.FromBlob(repo.ReadBytes(file)) : repo.ReadBytes(file))));
            if (fromIndex)
            {
                repo.Setup(
                    [
                        "update-index",
                        "--add",
                        .. inTree.SelectMany(file =>
                            new[] { "--cacheinfo", $"100644,{repo.RawObject("blob", repo.ReadBytes(file))},{file}" })
                    ]);
            }

            foreach (string[] answer in repo.Ask(
                paths, ["-c", setting, "check-attr", fromIndex ? "--cached" : "--no-cached", .. Names])
                .Chunk(3))
            {
                var value = attributes.Get(GitPath.From(answer[0]), answer[1]);
                Assert.Equal(
                    (seed, answer[0], answer[1], answer[2]),
                    (seed, answer[0], answer[1], value.Text ?? value.State.ToString().ToLowerInvariant()));
                seen.Add(answer[2]);
            }
        }

        Assert.Equal(["", "a=b", "auto", "set", "unset", "unspecified", "v"], seen.Order(StringComparer.Ordinal));
    }

    [Theory]
    [InlineData(2047, "set")]
    [InlineData(2048, "unspecified")]
    public void A_line_past_gits_limit_is_dropped(int length, string expected)
    {
        Needs.GitVersion(2, 40);
        using var repo = TestRepo.Create().Write(".gitattributes", "* text".PadRight(length) + "\n");

        Assert.Equal(expected, repo.Ask(["a"], "check-attr", "text")[2]);
        Assert.Equal(
            expected,
            Load(repo, repo.Read(".gitattributes")).Get(GitPath.From("a"), "text").State.ToString(),
            ignoreCase: true);
    }

    [Fact]
    public void Rules_for_other_attributes_are_not_kept()
    {
        using var repo = TestRepo.Create();
        var attributes = Load(repo, "*.c diff=cpp\n[attr]doc diff=markdown\n*.md doc\n*.png binary\n");

        Assert.True(attributes.Query("filter", "eol").IsEmpty);
        Assert.False(attributes.Query("text").IsEmpty);
    }

    [Fact]
    public void Macros_chain_up_to_the_limit_and_more_are_refused()
    {
        using var repo = TestRepo.Create();
        static string Chain(int length) =>
            string.Concat(
                Enumerable.Range(1, length).Select(i => $"[attr]m{i} {(i < length ? $"m{i + 1}" : "text")}\n"))
            + "* m1\n";

        Assert.Equal(
            AttributeState.Set, Load(repo, Chain(AttributeQuery.MacroLimit - 1)).Get(GitPath.From("a"), "text").State);
        Assert.Contains(
            "macros",
            Assert.Throws<CheckoutException>(() => Load(repo, Chain(100_000)).Query("text")).Message,
            StringComparison.Ordinal);
    }

    [Fact]
    public void Attributes_from_another_tree_are_refused_by_name()
    {
        using var repo = TestRepo.Create().Commit("main", ("a", "1"));

        repo.PCheckout("-c", "attr.tree=main", "checkout", "-f", "main").AssertExit(128, "attr.tree");

        Assert.False(repo.Exists("a"));
    }

    private static Attributes Load(TestRepo repo, string content) =>
        new(
            Repositories.Open(new Invocation { Directory = repo.Root }),
            [(GitPath.From(".gitattributes"), Encoding.UTF8.GetBytes(content))]);
}
