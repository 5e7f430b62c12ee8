using ParallelCheckout.Tests.Conversion;

namespace ParallelCheckout.Tests.Checkout;

/// <summary>Another program acts while a command is at work. What it does always survives.</summary>
public sealed class MeanwhileTests
{
    private const string Work = "saved meanwhile\n";

    public static IEnumerable<TheoryDataRow<string, string, string>> SavesDuringWaits =>
        from wait in new[] { "clean filter", "smudge filter", "fetch", "LFS download" }
        from path in new[] { "replaced", "deep/er/removed", "added" }
        from command in wait == "fetch" ? new[] { "switch topic", "reset --hard topic" } : ["switch topic"]
        select new TheoryDataRow<string, string, string>(wait, path, command);

    public static MatrixTheoryData<string, string> Moves =>
        new(
            ["files", "reftable"],
            ["merge --ff-only topic", "reset --hard topic", "switch -c new topic", "switch topic"]);

    [Theory]
    [MemberData(nameof(SavesDuringWaits))]
    public void A_file_saved_while_we_wait_survives(string wait, string path, string command)
    {
        Needs.Unix();
        using var lfs = new LfsServer();
        using var origin = Create(
            "files", lfs.Add("big.bin", "large content"), (".gitattributes", "*.bin filter=lfs\n"));
        using var repo = TestRepo.Empty();
        string save = $"test -e '{repo.Root}/../saved' || {{ : >'{repo.Root}/../saved'; "
            + $"mkdir -p '{repo.Root}/deep/er'; echo {Work.TrimEnd()} >'{repo.PathOf(path)}'; }}";
        Arrange(wait, origin, repo, lfs, save);

        var result = repo.PCheckout(command.Split(' '));

        Assert.True(repo.Exists("../saved"), result.ToString());
        Assert.Equal(Work, repo.Read(path));
        if (wait != "smudge filter" && path != "added")
        {
            result.AssertExit(1, path);
            Assert.Equal($" M {path}", repo.GitText("status", "--porcelain"));
            Assert.False(repo.Exists(".git/index.lock"));
        }
    }

    [Theory]
    [InlineData("replaced")]
    [InlineData("deep/er/removed")]
    [InlineData("added")]
    public void A_file_saved_before_any_change_to_another_survives(string path)
    {
        using var start = Create("files");
        int saves = 0;
        for (int moment = 1, changes = 1; moment <= changes; moment++)
        {
            using var repo = start.Copy();
            changes = 0;
            void SaveOnce(string verb, GitPath changing)
            {
                bool isAnother = !$"{path}/".StartsWith($"{changing}/", StringComparison.Ordinal);
                if (verb is not ("stat" or "read" or "list") && isAnother && ++changes == moment)
                {
                    repo.Write(path, Work);
                    saves++;
                }
            }

            var result = repo.PCheckout(WatchedWorkTree.With(SaveOnce), "switch", "topic", "--workers=1");

            Assert.True(moment > changes || repo.Read(path) == Work, $"Change {moment}: {result}");
            changes += moment == changes ? 1 : 0;
        }

        Assert.InRange(saves, 4, 30);
    }

    [Theory]
    [MemberData(nameof(Moves))]
    public void A_branch_that_moves_while_the_files_are_written_is_left_alone(string refFormat, string command)
    {
        Needs.GitVersion(2, 45);
        using var repo = Create(refFormat);
        string branch = command switch { "switch topic" => "topic", "switch -c new topic" => "new", _ => "main" };
        string theirs = repo.GitText("commit-tree", "-m", "theirs", "-p", "main", "main^{tree}");
        string files = repo.Snapshot(SnapshotParts.Files | SnapshotParts.Index);
        void Move(string verb, GitPath path) =>
            _ = (verb, path.ToText()) is ("close", "added")
                ? repo.Setup("update-ref", $"refs/heads/{branch}", theirs)
                : repo;

        repo.PCheckout(WatchedWorkTree.With(Move), command.Split(' '))
            .AssertExit(1, $"'refs/heads/{branch}'", "left alone");

        Assert.Equal(theirs, repo.Id(branch));
        Assert.Equal("refs/heads/main", repo.GitText("symbolic-ref", "HEAD"));
        Assert.Equal(files, repo.Snapshot(SnapshotParts.Files | SnapshotParts.Index));
        repo.PCheckout("switch", "--detach", "topic").AssertSuccess();
    }

    [Theory]
    [InlineData("clean filter")]
    [InlineData("smudge filter")]
    [InlineData("fetch")]
    [InlineData("LFS download")]
    public void A_commit_made_while_we_wait_stays_on_its_branch(string wait)
    {
        Needs.Unix();
        using var lfs = new LfsServer();
        using var origin = Create(
            "files", lfs.Add("big.bin", "large content"), (".gitattributes", "*.bin filter=lfs\n"));
        using var repo = TestRepo.Empty();
        string git = $"git --git-dir='{repo.Root}/.git'";
        Arrange(wait, origin, repo, lfs, $"{git} update-ref refs/heads/main refs/heads/theirs");
        repo.Setup("branch", "theirs", repo.GitText("commit-tree", "-m", "theirs", "-p", "main", "main^{tree}"));

        repo.PCheckout("merge", "--ff-only", "topic").AssertExit(1, "left alone");

        Assert.Equal(repo.Id("theirs"), repo.Id("main"));
        repo.AssertClean();
    }

    [Theory]
    [InlineData("files")]
    [InlineData("reftable")]
    public void A_commit_made_on_a_detached_HEAD_meanwhile_is_not_left_behind(string refFormat)
    {
        Needs.GitVersion(2, 45);
        using var repo = Create(refFormat).Setup("switch", "-q", "--detach");
        string theirs = repo.GitText("commit-tree", "-m", "theirs", "-p", "main", "main^{tree}");
        var move = WatchedWorkTree.With(
            (verb, path) => _ = verb == "close" ? repo.Setup("update-ref", "HEAD", theirs) : repo);

        repo.PCheckout(move, "switch", "topic", "--workers=1").AssertExit(1, "'HEAD'", "left alone");

        Assert.Equal(theirs, repo.Id("HEAD"));
    }

    private static TestRepo Create(string refFormat, params TestFile[] added) => TestRepo
        .Create(refFormat == "files" ? [] : [$"--ref-format={refFormat}"])
        .Commit("main", ("a.slow", "old\n"), ("deep/er/removed", "old\n"), ("replaced", "old\n"))
        .Commit("topic", [("a.slow", "new\n"), ("added", "new\n"), ("replaced", "new\n"), .. added])
        .Checkout("main");

    /// <summary>
    /// Makes <paramref name="repo"/> a clone in which a move to topic runs <paramref name="script"/> in a wait.
    /// </summary>
    private static void Arrange(string wait, TestRepo origin, TestRepo repo, LfsServer lfs, string script)
    {
        origin.Config("uploadpack.allowFilter", "true").Config("uploadpack.allowAnySHA1InWant", "true");
        repo.Setup(["clone", "-q", .. wait == "fetch" ? new[] { "--filter=blob:none" } : [], origin.Url, "."])
            .Setup("branch", "topic", "origin/topic")
            .Write(".git/info/attributes", "*.slow filter=slow\n");
        switch (wait)
        {
            case "clean filter":
                repo.Config("filter.slow.clean", $"{script}; cat");
                File.SetLastWriteTimeUtc(repo.PathOf("a.slow"), DateTime.UnixEpoch);
                break;
            case "smudge filter":
                repo.Config("filter.slow.smudge", $"{script}; cat");
                break;
            case "fetch":
                repo.Config("remote.origin.uploadPack", $"{script}; git upload-pack");
                break;
            default:
                Needs.Program("git-lfs");
                repo.Setup("lfs", "install", "--local", "--skip-repo").Config("lfs.url", lfs.Url);
                lfs.MidDownload = () => RunResult.Of("sh", repo.Root, ["-c", script]);
                break;
        }
    }
}
