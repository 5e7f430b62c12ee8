using CsCheck;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;

namespace ParallelCheckout.Tests.Naming;

public sealed class CollisionsTests
{
    private static readonly Gen<string[]> Trees = Gen.OneOf("a", "A", "a.b", "A-", "é", "É", "b").Array[1, 3]
        .Select(names => string.Join('/', names)).Array[0, 24]
        .Select(AsTree);

    [Fact]
    public void A_folder_beats_a_file_and_otherwise_the_last_in_index_order_wins() =>
        Seeded.Check(Trees, 300, paths => Assert.Equal(paths.Where(path => Loses(path, paths)), Losers(paths, paths)));

    [Fact]
    public void A_search_around_one_path_finds_that_paths_fate_and_nothing_false() =>
        Seeded.Check(Trees, 100, paths => Assert.All(paths, path =>
        {
            string[] losers = Losers(paths, [path]);
            Assert.Equal(Loses(path, paths), losers.Contains(path));
            Assert.All(losers, loser => Assert.True(Loses(loser, paths)));
        }));

    [Fact]
    public void Folders_that_differ_in_case_merge_under_the_last_spelling()
    {
        var entries = Entries(["Lib/Util.h", "Lib/only.h", "Lib/sub/a", "lib/sub/b", "lib/util.h"]);

        var found = Collisions.Find(entries, [.. entries.Select(entry => entry.Path)], _ => true);

        Assert.Equal(
            ["Lib lib ", "Lib/Util.h lib/util.h 0"],
            found.Select(collision => $"{collision.Loser} {collision.Winner} {collision.Entry}"));
    }

    [Fact]
    public void Names_in_a_case_sensitive_folder_do_not_collide()
    {
        string[] paths = ["loose/X", "loose/x", "strict/X", "strict/x"];

        Assert.Equal(["loose/X"], Losers(paths, paths, folder => folder != GitPath.From("strict")));
    }

    [Fact]
    public void An_entry_outside_the_work_tree_takes_no_name()
    {
        var entries = Entries(["A", "a/x"]);
        entries[1].Marks = EntryMarks.SkipWorktree;

        Assert.Empty(Collisions.Find(entries, [entries[0].Path, entries[1].Path], _ => true));
    }

    [Theory]
    [InlineData("ПРИВЕТ", "привет", true)]
    [InlineData("Ⱥ", "ⱥ", true)]
    [InlineData("straße", "STRASSE", false)]
    [InlineData("ı", "I", false)]
    [InlineData("ς", "Σ", false)]
    [InlineData("caf\u00e9", "cafe\u0301", false)]
    [InlineData("𐐀", "𐐨", false)]
    public void Letters_fold_one_to_one_and_are_not_normalised(string left, string right, bool same)
    {
        Assert.Equal(
            same, new HashSet<GitPath>([GitPath.From(left)], CaseFolding.Comparer).Contains(GitPath.From(right)));
        Assert.Equal(same, CaseFolding.Key(GitPath.From(left).Span) == CaseFolding.Key(GitPath.From(right).Span));
    }

    /// <summary>The paths in index order, without those that another needs as its folder.</summary>
    internal static string[] AsTree(string[] paths) =>
        [
            .. paths.Distinct()
                .Where(path => !paths.Any(other => other.StartsWith($"{path}/", StringComparison.Ordinal)))
                .Order(StringComparer.Ordinal)
        ];

    internal static bool Loses(string path, string[] paths) => paths.Any(other =>
        other.StartsWith($"{path}/", StringComparison.OrdinalIgnoreCase)
        || (other.Equals(path, StringComparison.OrdinalIgnoreCase) && string.CompareOrdinal(other, path) > 0));

    private static string[] Losers(string[] paths, string[] focus, Func<GitPath, bool>? ignoresCase = null) =>
        [
            .. Collisions.Find(Entries(paths), [.. focus.Select(GitPath.From)], ignoresCase ?? (_ => true))
                .Select(collision => collision.Entry)
                .OfType<int>()
                .Order()
                .Select(i => paths[i])
        ];

    private static IndexEntry[] Entries(string[] paths) =>
        [.. paths.Select(path => new IndexEntry { Path = GitPath.From(path) })];
}
