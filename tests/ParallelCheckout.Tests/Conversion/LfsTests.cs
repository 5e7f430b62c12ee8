using System.Security.Cryptography;

namespace ParallelCheckout.Tests.Conversion;

public sealed class LfsTests : IDisposable
{
    private static readonly TestFile Rules =
        (".gitattributes", "*.bin filter=lfs diff=lfs merge=lfs -text\n*.txt filter=lfs eol=crlf\n");

    private readonly LfsServer server;

    public LfsTests()
    {
        Needs.Program("git-lfs");
        server = new LfsServer();
    }

    public void Dispose() => server.Dispose();

    [Fact]
    public void What_is_missing_is_fetched_in_batches_before_any_file_changes()
    {
        TestFile[] files =
        [
            .. Enumerable.Range(0, 200).Select(i => server.Add($"{i % 7}/{i}.bin", $"large {i}")),
            server.Add("copy.bin", "large 1"),
            server.Add("kept.bin", "kept")
        ];
        using var twins = TwinRepos.Create(repo => Store(WithLfs(repo, files), "kept"));
        twins.Reference.Setup("switch", "topic");
        server.Batches.Clear();
        bool changedEarly = false;
        server.MidDownload = () =>
            changedEarly |= twins.Subject.Exists(".gitattributes") || twins.Subject.Read("a") != "old";

        twins.Subject.PCheckout("switch", "topic").AssertSuccess();

        Assert.False(changedEarly);
        Assert.Equal([100, 100], server.Batches);
        twins.AssertSame();
        twins.Subject.AgeIndex().AssertClean();
    }

    [Fact]
    public void A_refused_object_is_named_with_the_reason_and_nothing_changes()
    {
        using var repo = WithLfs(
            TestRepo.Create(), server.Add("b.bin", "fine"), ("z.bin", LfsServer.Pointer("refused")));
        string before = repo.Snapshot();

        string error = repo.PCheckout("switch", "topic").AssertExit(128).Error;

        Assert.Matches($"'z.bin' could not be downloaded: .*{LfsServer.Refusal}", error);
        Assert.Equal(before, repo.Snapshot());
        Assert.False(repo.Exists(".git/index.lock"));
    }

    [Fact]
    public void Progress_moves_while_one_large_file_arrives()
    {
        using var repo = WithLfs(TestRepo.Create(), server.Add("slow.bin", new string('x', 2 << 20)));
        using var shown = new ManualResetEventSlim();
        using var error = new WatchedOutput("Downloading LFS files: 0% (0/1), ", shown.Set);
        server.MidDownload = () => shown.Wait(TimeSpan.FromSeconds(25));

        repo.PCheckout(error.Attach, "switch", "--progress", "topic").AssertSuccess();

        Assert.True(shown.IsSet);
    }

    [Theory]
    [InlineData("lfs.fetchinclude", "art/, *e.bin")]
    [InlineData("lfs.fetchexclude", "/art/deep,one.*")]
    [InlineData("lfs.fetchexclude", "deep")]
    [InlineData("lfs.fetchinclude", @"art\deep\,more\art\t*")]
    [InlineData("lfs.fetchexclude", @"\art,more\*")]
    [InlineData("lfs.storage", "../../elsewhere")]
    [InlineData("filter.lfs.process", "git-lfs filter-process --skip")]
    [InlineData("filter.lfs.process", "git lfs filter-process")]
    public void Settings_choose_the_same_files_as_with_git(string key, string value)
    {
        string[] paths =
        [
            "one.bin", "two.bin", "art/one.bin", "art/two.bin", "art/deep/two.bin", "more/art/two.bin",
            "more/art/deep/six.bin"
        ];
        using var twins = TwinRepos.Create(repo =>
            Store(WithLfs(repo, [.. paths.Select(path => server.Add(path, path))]), "one.bin", "two.bin")
                .Config(key, value));

        twins.Run("switch", "topic").AssertSuccess();
        twins.Subject.AgeIndex();
        twins.Run("switch", "main").AssertSuccess();
    }

    [Fact]
    public void The_lfsconfig_that_comes_with_the_files_decides_but_cannot_name_a_program()
    {
        TestFile settings = (".lfsconfig",
            $"[lfs]\r\nurl = {server.Url}\r\nfetchexclude = skip\r\nstandalonetransferagent = x\r\n"
                + "[lfs \"customtransfer.x\"]\r\npath = false\r\n");
        using var twins = TwinRepos.Create(repo =>
            Store(WithLfs(repo, settings, server.Add("b.bin", "b"), server.Add("skip/c.bin", "c")), "c")
                .Setup("config", "--unset", "lfs.url"));

        twins.Run("switch", "topic").AssertSuccess();

        Assert.Equal(("b", LfsServer.Pointer("c")), (twins.Subject.Read("b.bin"), twins.Subject.Read("skip/c.bin")));
        twins.Both(repo => repo.Delete("skip")).Run("restore", "skip").AssertSuccess();
        twins.Both(repo => repo.Delete("skip").Delete(".lfsconfig")).Run("restore", "skip").AssertSuccess();
    }

    [Fact]
    public void A_clone_a_linked_worktree_and_an_export_from_a_bare_repository_get_the_content()
    {
        using var origin = WithLfs(
            TestRepo.Create(), server.Add("b.bin", "data"), (".lfsconfig", $"[lfs]\nurl = {server.Url}\n"));
        string[] installed = ["-c", "filter.lfs.process=git-lfs filter-process", "-c", "filter.lfs.required=true"];
        origin.Setup("clone", "-q", "--bare", ".", "../bare");

        origin.PCheckout([.. installed, "clone", "-b", "topic", ".", "../clone"]).AssertSuccess();
        origin.At("../clone").PCheckout([.. installed, "worktree", "add", "--detach", "../linked"]).AssertSuccess();
        origin.At("../bare").PCheckout([.. installed, "export", "topic", "../exported"]).AssertSuccess();

        Assert.All(["clone", "linked", "exported"], folder => Assert.Equal("data", origin.Read($"../{folder}/b.bin")));
        Assert.Equal([1, 1], server.Batches);
    }

    [Fact]
    public void A_dry_run_downloads_nothing()
    {
        using var repo = WithLfs(TestRepo.Create(), server.Add("b.bin", "data"));

        repo.PCheckout("switch", "--dry-run", "topic").AssertSuccess();

        Assert.Empty(server.Batches);
    }

    [Fact]
    public void Unusual_blobs_come_out_as_with_git()
    {
        TestFile[] files =
        [
            ("empty.bin", ""),
            ("no-pointer.bin", "plain\n"),
            ("crlf.bin", LfsServer.Pointer("x").Replace("\n", "\r\n", StringComparison.Ordinal)),
            ("old.bin", LfsServer.Pointer("x").Replace("git-lfs.github", "hawser.github", StringComparison.Ordinal)),
            ("zero.bin", LfsServer.Pointer("")),
            server.Add("text.txt", "a\nb\n"),
            server.Add("cut.bin", "was cut short"),
            ("refused.bin", LfsServer.Pointer("refused")),
        ];
        using var twins = TwinRepos.Create(
            repo => Store(WithLfs(repo, files), "x").Config("lfs.skipdownloaderrors", "true"));
        twins.Subject.Write(StorePath(LfsServer.Oid("was cut short")), "was");

        twins.Run("switch", "topic").AssertExit(0, "'no-pointer.bin' has the attribute filter=lfs");
    }

    [Fact]
    public void An_extension_is_left_to_git_lfs()
    {
        Needs.Unix();
        string pointer = LfsServer.Pointer("DATA")
            .Replace("oid ", $"ext-0-upper sha256:{LfsServer.Oid("data")}\noid ", StringComparison.Ordinal);
        server.Add("", "DATA");
        using var twins = TwinRepos.Create(repo => WithLfs(repo, ("b.bin", pointer))
            .Config("lfs.extension.upper.clean", "tr a-z A-Z")
            .Config("lfs.extension.upper.smudge", "tr A-Z a-z")
            .Config("lfs.extension.upper.priority", "0"));

        twins.Run("switch", "topic").AssertSuccess();

        Assert.Equal("data", twins.Subject.Read("b.bin"));
        twins.Subject.AgeIndex();
        twins.Run("switch", "main").AssertSuccess();
    }

    [Fact]
    public void Stored_content_is_written_and_hashed_without_starting_git_lfs()
    {
        Needs.Unix();
        using var repo = Store(WithLfs(TestRepo.Create(), ("b.bin", LfsServer.Pointer("data"))), "data")
            .WriteExecutable("../bin/git-lfs", "#!/bin/sh\nexit 1\n");
        Dictionary<string, string?> broken =
            new() { ["PATH"] = $"{repo.PathOf("../bin")}:{Environment.GetEnvironmentVariable("PATH")}" };

        repo.PCheckoutProcess(broken, "switch", "topic").AssertSuccess();

        Assert.Equal("data", repo.Read("b.bin"));
        repo.Write("b.bin", "edit").PCheckout("switch", "main").AssertExit(1, "b.bin");
        repo.Write("b.bin", "data").PCheckoutProcess(broken, "switch", "main").AssertSuccess();
    }

    [Fact]
    public void Stored_content_may_be_a_link()
    {
        Needs.Unix();
        using var twins = TwinRepos.Create(repo => WithLfs(repo, ("b.bin", LfsServer.Pointer("data")))
            .Write("../data", "data")
            .Link(StorePath(LfsServer.Oid("data")), repo.PathOf("../data")));

        twins.Run("switch", "topic").AssertSuccess();
    }

    [Fact]
    public void The_skip_smudge_variable_leaves_pointers()
    {
        using var repo = WithLfs(TestRepo.Create(), server.Add("b.bin", "data"));

        repo.PCheckoutProcess(new() { ["GIT_LFS_SKIP_SMUDGE"] = "1" }, "switch", "topic").AssertSuccess();

        Assert.Equal(LfsServer.Pointer("data"), repo.Read("b.bin"));
        Assert.Empty(server.Batches);
    }

    [Fact]
    public void Damaged_content_is_named_and_not_left_in_the_work_tree()
    {
        using var repo = WithLfs(TestRepo.Create(), server.Add("b.bin", "data"))
            .Write(StorePath(LfsServer.Oid("data")), "DATA");

        repo.PCheckout("switch", "topic").AssertExit(128, "'b.bin' is damaged", LfsServer.Oid("data"));

        Assert.False(repo.Exists("b.bin"));
        repo.Delete(StorePath(LfsServer.Oid("data"))).PCheckout("resume").AssertSuccess();
        Assert.Equal("data", repo.Read("b.bin"));
    }

    [Fact]
    public void A_missing_git_lfs_is_named_and_nothing_changes()
    {
        Needs.Unix();
        using var repo = WithLfs(TestRepo.Create(), server.Add("b.bin", "data"))
            .Link("../bin/git", Needs.Program("git"));
        string before = repo.Snapshot();

        repo.PCheckoutProcess(new() { ["PATH"] = repo.PathOf("../bin") }, "switch", "topic")
            .AssertExit(128, "'b.bin'", "git-lfs was not found");

        Assert.Equal(before, repo.Snapshot());
    }

    [Fact]
    public void Where_lfs_is_not_set_up_pointers_are_written_with_a_warning()
    {
        using var twins = TwinRepos.Create(
            repo => WithLfs(repo, server.Add("b.bin", "data")).Setup("config", "--remove-section", "filter.lfs"));

        twins.Run("switch", "topic").AssertExit(0, "git lfs install");
    }

    [Fact]
    [Trait("Size", "Huge")]
    public void A_file_of_over_4_GiB_is_written_whole_in_bounded_memory()
    {
        Needs.HugeTests();
        const long Size = (4L << 30) + (1 << 20);
        using var repo = TestRepo.Create();
        using (var file = File.Create(repo.PathOf("../huge")))
        {
            file.Position = Size - 3;
            file.Write("end"u8);
        }

        string oid = Sha256(repo.PathOf("../huge"));
        WithLfs(repo, ("huge.bin", LfsServer.Pointer(oid, Size))).Write(StorePath(oid), "");
        File.Move(repo.PathOf("../huge"), repo.PathOf(StorePath(oid)), overwrite: true);
        Dictionary<string, string?> smallHeap = new() { ["DOTNET_GCHeapHardLimit"] = "0x8000000" };

        repo.PCheckoutProcess(smallHeap, "switch", "topic").AssertSuccess();

        Assert.Equal((Size, oid), (new FileInfo(repo.PathOf("huge.bin")).Length, Sha256(repo.PathOf("huge.bin"))));
        repo.AssertClean();
        repo.AgeIndex().PCheckoutProcess(smallHeap, "switch", "main").AssertSuccess();

        static string Sha256(string path)
        {
            using var file = new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.Read, 1 << 20);
            return Convert.ToHexStringLower(SHA256.HashData(file));
        }
    }

    private static string StorePath(string oid) => $".git/lfs/objects/{oid[..2]}/{oid[2..4]}/{oid}";

    private static TestRepo Store(TestRepo repo, params string[] contents) =>
        contents.Aggregate(repo, (_, content) => repo.Write(StorePath(LfsServer.Oid(content)), content));

    /// <summary>On the branch main; the branch topic changes "a" and adds the files.</summary>
    private TestRepo WithLfs(TestRepo repo, params TestFile[] files) => repo
        .Commits([("main", [("a", "old")]), ("topic", [Rules, ("a", "new"), .. files])])
        .Checkout("main")
        .Write(".git/config", $"""
            {repo.Read(".git/config")}
            [filter "lfs"]
                clean = git-lfs clean -- %f
                smudge = git-lfs smudge -- %f
                process = git-lfs filter-process
                required = true
            [lfs]
                url = {server.Url}

            """);
}
