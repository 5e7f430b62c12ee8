using System.Text;
using CsCheck;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using static ParallelCheckout.Tests.Index.IndexFixtures;

namespace ParallelCheckout.Tests.Index;

public sealed class IndexExtensionTests
{
    [Fact]
    public void A_split_index_is_merged_with_its_shared_part_and_written_whole()
    {
        using var repo = TestRepo.Create().Config("splitIndex.maxPercentChange", "100");
        string one = repo.Blob("1"), two = repo.Blob("2");
        repo.SetEntries(Enumerable.Range(1000, 900).Select(i => $"100644 {one} 0\tf{i}"))
            .Setup("update-index", "--split-index");

        // Long runs and scattered bits, in both bitmaps.
        repo.SetEntries([
            .. Enumerable.Range(1100, 200).Concat([1001, 1899]).Select(i => $"0 {one} 0\tf{i}"),
            .. Enumerable.Range(1500, 200).Concat([1000, 1777]).Select(i => $"100755 {two} 0\tf{i}"),
            $"100644 {two} 0\ta", $"100644 {two} 0\tf1150", $"100644 {two} 0\tf1400x", $"100644 {two} 0\tz"]);
        string expected = repo.Listing();

        var index = repo.ReadIndex();

        Assert.Equal(expected, Listing(index.Entries));
        File.Delete(Directory.GetFiles(repo.PathOf(".git"), "sharedindex.*").Single());
        Assert.Contains(
            "sharedindex.", Assert.Throws<CheckoutException>(() => repo.ReadIndex()).Message, StringComparison.Ordinal);
        Assert.Equal(expected, repo.Write(IndexPath, Serialize(index)).Listing());
    }

    [Fact]
    public void The_folders_of_a_sparse_index_are_expanded()
    {
        using var repo = TestRepo.Create()
            .Commit("main", ("in/a", "1"), ("out.txt", "2"), ("out/a.b", "3"), ("out/a/c", "4"), ("out0", "5"))
            .Checkout("main").Setup("sparse-checkout", "set", "--sparse-index", "in");
        Assert.Contains("out/\n", repo.GitText("ls-files", "--sparse"), StringComparison.Ordinal);
        string expected = repo.Listing();

        var index = repo.ReadIndex();

        Assert.Equal(expected, Listing(index.Entries));
        Assert.Equal(expected, repo.Write(IndexPath, Serialize(index)).Listing());
        Assert.Equal(repo.Id("main^{tree}"), repo.GitText("write-tree"));
        repo.AssertClean();
    }

    [Fact]
    public void Offset_tables_are_not_written_back()
    {
        Needs.Unix();
        using var repo = TestRepo.Create()
            .Commit("main", ("a/b", "1"), ("a/c", "2"), ("d", "3"), ("e", "4"))
            .Checkout("main")
            .Hook("monitor", "printf 'token\\0'").Config("core.fsmonitor", ".git/hooks/monitor")
            .Config("core.untrackedCache", "true").Config("index.threads", "2")
            .Setup("update-index", "--index-version", "4").Setup("status");
        string[] names = ["EOIE", "IEOT"];
        Assert.All(names, name =>
            Assert.Contains(name, Encoding.Latin1.GetString(repo.ReadBytes(IndexPath)), StringComparison.Ordinal));
        string expected = repo.Listing();

        byte[] written = Serialize(repo.ReadIndex());

        Assert.All(
            names, name => Assert.DoesNotContain(name, Encoding.Latin1.GetString(written), StringComparison.Ordinal));
        Assert.Equal(expected, repo.Write(IndexPath, written).Listing());
    }

    [Fact]
    public void An_unknown_extension_is_skipped_if_optional_and_refused_by_name_if_not()
    {
        using var repo = TestRepo.Create().Commit("main", ("a", "1")).Checkout("main");
        byte[] sound = repo.ReadBytes(IndexPath);

        Assert.Single(
            repo.Write(IndexPath, [.. sound[..^20], .. "NEWS\0\0\0\u0001x"u8, .. sound[^20..]]).ReadIndex().Entries);

        repo.Write(IndexPath, [.. sound[..^20], .. "news\0\0\0\u0001x"u8, .. sound[^20..]]);
        Assert.Contains(
            "extension 'news'",
            Assert.Throws<CheckoutException>(() => repo.ReadIndex()).Message,
            StringComparison.Ordinal);
    }

    [Fact]
    public void Resolving_a_conflict_is_recorded_as_git_records_it()
    {
        using var repo = TestRepo.Create();
        string one = repo.Blob("1"), two = repo.Blob("2");
        repo.SetEntries("abcd".SelectMany(path => new[] { $"100644 {one} 1\t{path}", $"100755 {two} 3\t{path}" }))
            .SetEntries($"100644 {one} 0\tb");
        var before = repo.ReadIndex();
        repo.SetEntries($"100644 {two} 0\ta", $"0 {two} 0\tc");
        var after = repo.ReadIndex().Entries;

        Assert.Equal(repo.ReadBytes(IndexPath), Serialize(before, after));
        Assert.Equal(
            "",
            repo.Write(IndexPath, Serialize(before, after, resolveUndo: ResolveUndo.Clear))
                .GitText("ls-files", "--resolve-undo"));
    }

    [Fact]
    public void An_updated_cache_tree_is_the_one_that_git_computes()
    {
        var files = Gen.Select(Gen.OneOf("a", "a.b", "a0", "long").Array[0, 3], Gen.Int[0, 1], Gen.Int[0, 1])
            .Select((folders, name, content) =>
                (TestFile)(string.Join('/', [.. folders, $"f{name}"]), $"{content}")).Array[1, 6];
        var random = new PCG(1, 3);
        TestFile[] common = [.. Enumerable.Range(0, 4).SelectMany(_ => files.Generate(random, null, out var _))];
        const int Rounds = 25;
        using var repo = TestRepo.Create().Commits(
            Enumerable.Range(0, Rounds).Select(_ => ("main", common.Concat(files.Generate(random, null, out var _)))));
        using var objects = repo.OpenObjects();
        var previous = new GitIndex();
        for (int round = 0; round < Rounds; round++)
        {
            var index = repo.Setup("read-tree", $"main~{round}").ReadIndex();
            var changed = index.Entries.Select(e => (e.Path, e.Id)).ToHashSet();
            changed.SymmetricExceptWith(previous.Entries.Select(e => (e.Path, e.Id)));

            var tree = CacheTree.Update(previous.Tree, index.Entries, [.. changed.Select(e => e.Path)], objects);

            Assert.Equal(repo.ReadBytes(IndexPath), Serialize(index, tree: tree));
            previous = index;
        }
    }

    [Fact]
    public void A_folder_is_not_cached_when_its_tree_does_not_exist_or_an_entry_is_unsettled()
    {
        string deep = string.Concat(Enumerable.Repeat("d/", CacheTree.MaxDepth + 2));
        using var repo = TestRepo.Create()
            .Commit(
                "main", ("added/f", ""), ("edited/f", "1"), ("kept/f", "2"), ("unmerged/f", "3"), ($"{deep}f", "4"));
        var index = repo.Setup("read-tree", "main").ReadIndex();
        using var objects = repo.OpenObjects();
        index.Entries[index.Find(GitPath.From("added/f"))].Marks = EntryMarks.IntentToAdd;
        index.Entries[index.Find(GitPath.From("edited/f"))].Mode = EntryMode.Executable;
        index.Entries[index.Find(GitPath.From("unmerged/f"))].Stage = 2;

        var tree = CacheTree.Update(null, index.Entries, [], objects);

        Assert.False(tree.IsValid);
        Assert.All(
            ["added", "edited", "unmerged", "d"],
            name => Assert.False(tree.Child(Encoding.UTF8.GetBytes(name))!.IsValid));
        Assert.Equal(repo.Id("main:kept"), tree.Child("kept"u8)!.Id.ToString());
    }
}
