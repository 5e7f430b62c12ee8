using System.Text;
using CsCheck;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Tests.Objects;

public sealed class TreeTests
{
    /// <summary>Names that sort on either side of "a/".</summary>
    private static readonly string[] Names = ["a", "a.txt", "a-b", "a0", "b"];

    [Fact]
    public void The_difference_of_two_trees_is_what_git_diff_tree_gives()
    {
        var random = new Random(4);
        using var repo = TestRepo.Create()
            .Commits(Enumerable.Range(0, 40).Select(n => ($"t{n}", RandomFiles(random, ""))));
        using var store = ObjectStore.Open(repo.PathOf(".git/objects"), ObjectFormat.Sha1);
        var trees = repo.GitText(["rev-parse", .. Enumerable.Range(0, 40).Select(n => $"t{n}^{{tree}}")]).Split('\n');

        Seeded.Check(Gen.Select(Gen.OneOf(trees), Gen.OneOf(trees)), 60, pair =>
        {
            var ours = TreeDiff.Compare(store, ObjectId.Parse(pair.Item1), ObjectId.Parse(pair.Item2), null)
                .Select(change => $"{Describe(change.Old)} {Describe(change.New)} {change.Path}");
            var gits = repo.GitText("diff-tree", "-r", "--no-renames", pair.Item1, pair.Item2)
                .Split('\n', StringSplitOptions.RemoveEmptyEntries)
                .Select(line => line[1..].Split(' ', '\t'))
                .Select(field => $"{field[0]} {field[2]} {field[1]} {field[3]} {field[5]}");
            Assert.Equal(gits, ours);
        });

        static string Describe(TreeItem item) =>
            $"{Convert.ToString((int)item.Mode, 8).PadLeft(6, '0')} {(item.Exists ? item.Id : ObjectFormat.Sha1.Zero)}";
    }

    [Fact]
    public void A_damaged_tree_is_refused_or_has_names_that_are_distinct_and_free_of_slashes()
    {
        var id = ObjectFormat.Sha1.EmptyBlob;
        byte[] sound =
        [
            .. new[] { "100644 a", "100644 a.b", "40000 b", "120000 c", "160000 d" }
                .SelectMany(entry => (byte[])[.. Encoding.ASCII.GetBytes(entry), 0, .. id.Bytes])
        ];
        Seeded.Check(Gen.Int, 8000, seed =>
        {
            byte[] tree = Mutations.Of(sound, new Random(seed));
            if (Record.Exception(() => TreeParser.Check(tree, id)) is { } error)
            {
                Assert.IsType<CheckoutException>(error);
                return;
            }

            HashSet<GitPath> names = [];
            for (var parser = new TreeParser(tree, id); parser.MoveNext();)
            {
                Assert.True(!parser.Name.IsEmpty
                    && !parser.Name.Contains((byte)'/')
                    && names.Add(new GitPath(parser.Name.ToArray())));
            }
        });
    }

    private static IEnumerable<TestFile> RandomFiles(Random random, string prefix) =>
        [.. Names.SelectMany(name => random.Next(prefix.Length < 6 ? 6 : 4) switch
        {
            0 => [],
            1 => [TestFile.Executable(prefix + name, "one")],
            2 => [TestFile.Link(prefix + name, "one")],
            3 => [(prefix + name, random.Next(2) == 0 ? "one" : "two")],
            _ => RandomFiles(random, $"{prefix}{name}/"),
        })];
}
