using System.Text;
using ParallelCheckout.Objects;
using ParallelCheckout.Tests.Objects;

namespace ParallelCheckout.Tests.Checkout;

/// <summary>
/// Whatever is wrong with the repository, a first checkout says so and leaves no file, no lock and no index.
/// </summary>
public sealed class BadInputTests
{
    private static readonly byte[] Content = Encoding.ASCII.GetBytes(string.Concat(Enumerable.Range(0, 300)));

    [Theory]
    [InlineData("..")]
    [InlineData(".")]
    [InlineData(".git")]
    [InlineData(".GiT")]
    [InlineData(".git. ")]
    [InlineData("git~1")]
    [InlineData(".git::$INDEX_ALLOCATION")]
    [InlineData("a\\.git")]
    public void A_folder_that_leads_out_or_into_dot_git_is_refused(string name)
    {
        using var repo = TestRepo.Create();
        repo.CommitTree("bad", repo.RawTree(("40000", name, repo.RawTree(("100644", "canary", repo.Blob("x"))))));

        AssertRefused(repo, "invalid path");
        Assert.False(repo.Exists("../canary") || repo.Exists(".git/canary"));
    }

    [Theory]
    [InlineData("is a duplicate", "100644 a", "100644 a")]
    [InlineData("is a duplicate", "120000 a", "100644 a.txt", "40000 a")]
    [InlineData("is out of order", "100644 b", "100644 a")]
    [InlineData("has a slash", "100644 ../canary")]
    [InlineData("lacks a mode or a name", "100644 ")]
    public void A_malformed_tree_is_refused(string message, params string[] entries)
    {
        using var repo = TestRepo.Create();
        string blob = repo.Blob(".."), folder = repo.RawTree(("100644", "canary", blob));
        repo.CommitTree(
            "bad",
            repo.RawTree(
                [
                    .. entries.Select(entry => entry.Split(' '))
                        .Select(entry => (entry[0], entry[1], entry[0] == "40000" ? folder : blob))
                ]));

        AssertRefused(repo, message);
    }

    [Fact]
    public void A_missing_blob_is_named_with_its_path()
    {
        using var repo = WithFile(PackBuilder.IdOf(Content));

        AssertRefused(repo, "'z.txt' is missing", "git fsck");
    }

    [Fact]
    public void A_tree_in_place_of_a_blob_is_refused()
    {
        using var repo = TestRepo.Create();
        repo.CommitTree("bad", repo.RawTree(("100644", "a", repo.RawTree(("100644", "b", repo.Blob("x"))))));

        AssertRefused(repo, "is a tree, where a blob is needed");
    }

    [Theory]
    [InlineData(-1)]
    [InlineData(1)]
    [InlineData(40L << 20)]
    [InlineData(1L << 50)]
    public void A_false_size_is_refused_in_a_pack_a_delta_and_a_loose_object(long excess)
    {
        using var packed = WithFile(PackBuilder.IdOf(Content));
        var pack = new PackBuilder();
        pack.Blob(Content, Content.Length + excess);
        pack.Save(packed.PathOf(".git/objects"));

        using var deltified = WithFile(PackBuilder.IdOf(Content));
        pack = new PackBuilder();
        pack.OffsetDelta(
            PackBuilder.IdOf(Content),
            pack.Blob(Content[..^1]),
            PackBuilder.DeltaOf(Content.Length - 1, Content.Length - 1, Content[^1..], Content.Length + excess));
        pack.Save(deltified.PathOf(".git/objects"));

        using var loose = WithLoose(Deflated(Content.Length + excess));

        Assert.All([packed, deltified, loose], repo => AssertRefused(repo, "is damaged", "size"));
    }

    [Theory]
    [InlineData(1)]
    [InlineData(4)]
    [InlineData(100)]
    public void A_cut_off_loose_object_is_refused_even_when_only_its_checksum_is_gone(int missing)
    {
        using var repo = WithLoose(Deflated(Content.Length)[..^missing]);

        AssertRefused(repo, "cut off");
    }

    [Theory]
    [InlineData("cut off", 0)]
    [InlineData("is damaged", 60)]
    public void A_damaged_pack_is_named(string message, int flipped)
    {
        using var repo = WithFile(PackBuilder.IdOf(Content));
        var pack = new PackBuilder();
        pack.Blob(Content);
        string file = pack.Save(repo.PathOf(".git/objects"));
        byte[] bytes = File.ReadAllBytes(file);
        bytes[flipped] ^= flipped == 0 ? default : (byte)0x10;
        File.WriteAllBytes(file, flipped == 0 ? bytes[..^30] : bytes);

        AssertRefused(repo, Path.GetFileName(file), message);
    }

    [Fact]
    public void A_delta_cycle_is_refused()
    {
        ObjectId one = PackBuilder.IdOf([1]), two = PackBuilder.IdOf([2]);
        using var repo = WithFile(one);
        var pack = new PackBuilder();
        pack.IdDelta(one, two, PackBuilder.DeltaOf(1, 0, [1]));
        pack.IdDelta(two, one, PackBuilder.DeltaOf(1, 0, [2]));
        pack.Save(repo.PathOf(".git/objects"));

        AssertRefused(repo, "cycle");
        using var store = ObjectStore.Open(repo.PathOf(".git/objects"), ObjectFormat.Sha1);
        using var reader = store.NewReader();
        Assert.Contains(
            "cycle", Assert.Throws<CheckoutException>(() => reader.TypeOf(one)).Message, StringComparison.Ordinal);
    }

    [Fact]
    public void A_few_trees_that_expand_to_billions_of_files_are_refused()
    {
        using var repo = TestRepo.Create();
        string tree = repo.RawTree(("100644", "file", repo.Blob("x")));
        for (int level = 0; level < 10; level++)
        {
            tree = repo.RawTree([.. Enumerable.Range(0, 10).Select(n => ("40000", $"d{n}", tree))]);
        }

        AssertRefused(repo.CommitTree("bad", tree), "more than 20,000,000 entries");
    }

    [Fact]
    public void Nesting_past_the_limit_is_refused()
    {
        using var repo = TestRepo.Create()
            .Commit("bad", (string.Concat(Enumerable.Repeat("d/", TreeDiff.DeepestTree)) + "file", "x"));

        AssertRefused(repo, "more than 2048 folders deep");
    }

    [Fact]
    public void A_full_disk_in_a_first_checkout_leaves_nothing_behind()
    {
        using var repo = TestRepo.Create().Commit("bad", ("a/one", "1"), ("b/two", "2"), ("c/three", "3"));
        int closes = 0;

        SwitchFixture.Fail(repo, (verb, _) => verb == "close" && ++closes == 3, "checkout", "bad")
            .AssertExit(1, "No space left", "Free some space");

        AssertUntouched(repo);
    }

    private static byte[] Deflated(long claimedLength) =>
        PackBuilder.Deflate([.. Encoding.ASCII.GetBytes($"blob {claimedLength}\0"), .. Content]);

    private static TestRepo WithLoose(byte[] stored) =>
        WithFile(PackBuilder.IdOf(Content))
            .Write($".git/objects/{PackBuilder.IdOf(Content).ToString().Insert(2, "/")}", stored);

    private static TestRepo WithFile(ObjectId blob)
    {
        var repo = TestRepo.Create();
        return repo.CommitTree(
            "bad",
            repo.RawTree(
                ("40000", "sound", repo.RawTree(("100644", "a.txt", repo.Blob("a")))),
                ("100644", "z.txt", blob.ToString())));
    }

    private static void AssertRefused(TestRepo repo, params string[] mentions)
    {
        Assert.DoesNotContain(
            "fault in pcheckout",
            repo.PCheckout("checkout", "-f", "bad").AssertExit(128, mentions).Error,
            StringComparison.Ordinal);
        AssertUntouched(repo);
    }

    private static void AssertUntouched(TestRepo repo)
    {
        Assert.Equal([repo.PathOf(".git")], Directory.GetFileSystemEntries(repo.Root));
        Assert.Empty(Directory.GetFiles(repo.PathOf(".git"), "index*"));
        Assert.False(repo.Exists(".git/pcheckout/journal"));
    }
}
