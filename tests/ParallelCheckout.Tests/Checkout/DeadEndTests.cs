namespace ParallelCheckout.Tests.Checkout;

/// <summary>Whatever stops a command, some next command works.</summary>
public sealed class DeadEndTests(SwitchFixture fixture) : IClassFixture<SwitchFixture>
{
    public static MatrixTheoryData<string, string> Discards => new(
        ["checkout --force main", "reset --hard", "reset --hard topic", "switch --discard-changes topic"],
        ["nothing", "unlock", "unlock and reset"]);

    [Theory]
    [MemberData(nameof(Discards))]
    public void A_command_that_discards_changes_ends_an_unfinished_operation(string command, string beforehand)
    {
        using var twins = new TwinRepos(fixture.Copy(), Cancelled());
        if (beforehand != "nothing")
        {
            twins.Subject.Delete(".git/index.lock");
        }

        if (beforehand == "unlock and reset")
        {
            twins.Both(repo => repo.Setup("reset", "-q", "--hard"));
        }

        twins.Run(SnapshotParts.Checkout, command.Split(' ')).AssertSuccess();

        twins.Run(SnapshotParts.Checkout, "switch", "--detach", "topic").AssertSuccess();
        Assert.False(twins.Subject.Exists(".git/pcheckout/saved"));
    }

    [Fact]
    public void An_edit_to_a_new_file_of_the_unfinished_operation_is_saved_first()
    {
        using var repo = Cancelled().Write("new/deep/file", "mine now\n");

        repo.PCheckout("reset", "--hard").AssertExit(0, "'new/deep/file' may hold work of yours");

        string saved = Assert.Single(
            Directory.GetFiles(repo.PathOf(".git/pcheckout/saved"), "*", SearchOption.AllDirectories));
        Assert.Equal("mine now\n", File.ReadAllText(saved));
    }

    [Fact]
    public void A_discarding_command_that_cannot_start_leaves_the_operation_as_it_was()
    {
        using var repo = Cancelled();

        repo.PCheckout("reset", "--hard", "mistyped").AssertExit(128);
        repo.PCheckout("resume").AssertSuccess();

        fixture.AssertEnded(repo, "resume");
    }

    [Fact]
    public void A_damaged_journal_does_not_stop_a_hard_reset()
    {
        using var repo = Cancelled().Write(".git/pcheckout/journal", "junk");

        repo.PCheckout("reset", "--hard").AssertExit(0, "cannot be read");

        Assert.Equal("", repo.GitText("status", "--porcelain", "--untracked-files=no"));
    }

    [Theory]
    [InlineData("restore", "shared.txt")]
    [InlineData("restore", "--source=topic", "--staged", "--worktree", ".")]
    [InlineData("checkout", "topic", "--", ".")]
    public void A_restore_that_fails_leaves_no_lock(params string[] command)
    {
        using var repo = fixture.Copy().Write(".git/info/attributes", "shared.txt filter=broken\n");
        string[] broken =
            ["-c", "filter.broken.smudge=false", "-c", "filter.broken.clean=cat", "-c", "filter.broken.required=true"];

        repo.PCheckout([.. broken, .. command]).AssertExit(128, "shared.txt", "Run the command again");

        repo.Setup("add", "untracked.txt").Setup("reset", "-q").PCheckout(command).AssertSuccess();
        Assert.Equal("shared\n", repo.Read("shared.txt"));
    }

    [Fact]
    public void Abort_brings_back_all_that_it_can_and_names_the_rest()
    {
        using var repo = TestRepo.Create();
        foreach (string version in new[] { "old", "new" })
        {
            Array.ForEach(["a", "deep/m", "z"], path => repo.Write(path, $"{version} {path}\n"));
            repo.Setup("add", ".").Setup("commit", "-qm", version);
        }

        repo.Setup("branch", "topic").Setup("reset", "-q", "--hard", "HEAD~");
        Damage(repo, "main:deep/m");
        Damage(repo, "topic:z");
        repo.PCheckout("switch", "topic", "--workers=1").AssertExit(128, "pcheckout abort");

        repo.PCheckout("abort").AssertExit(1, "could not be brought back", "deep/m");

        Assert.Equal(("old a\n", "old z\n"), (repo.Read("a"), repo.Read("z")));
        Assert.False(repo.Exists(".git/index.lock"));
    }

    private static void Damage(TestRepo repo, string blob)
    {
        string id = repo.Id(blob), file = $".git/objects/{id[..2]}/{id[2..]}";
        byte[] start = repo.ReadBytes(file)[..^8];
        File.SetAttributes(repo.PathOf(file), FileAttributes.Normal);
        repo.Write(file, start);
    }

    /// <summary>Stopped with every file written, and before the links.</summary>
    private TestRepo Cancelled()
    {
        var repo = fixture.Copy();
        SwitchFixture.Fail(repo, (verb, _) => verb == "link", SwitchFixture.Command).AssertExit(1);
        return repo;
    }
}
