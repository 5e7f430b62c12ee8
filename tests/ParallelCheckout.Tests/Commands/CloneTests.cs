namespace ParallelCheckout.Tests.Commands;

public sealed class CloneTests(Origin origin) : IClassFixture<Origin>, IDisposable
{
    private readonly TwinRepos twins = new(TestRepo.Empty(), TestRepo.Empty());

    public void Dispose() => twins.Dispose();

    [Theory]
    [InlineData("PATH")]
    [InlineData("--shared -o up -c core.autocrlf=true -b topic PATH")]
    [InlineData("--depth 1 URL")]
    [InlineData("--depth=1 --single-branch --no-single-branch --no-tags URL")]
    [InlineData("-b v1 URL")]
    [InlineData("-n --reference PATH URL")]
    [InlineData("--filter=blob:none URL")]
    [InlineData("--filter=tree:0 --sparse URL")]
    [InlineData("--separate-git-dir ../apart URL")]
    public void A_clone_equals_gits(string options)
    {
        string[] command =
        [
            "clone",
            .. options.Split(' ')
                .Select(word => word switch { "PATH" => origin.Repo.Root, "URL" => origin.Url, _ => word })
        ];

        twins.Reference.Setup(command);
        twins.Subject.PCheckout(command).AssertSuccess();

        twins.At("repo").AssertSame();
        Assert.Equal(Origin.Settings(twins.Reference.At("repo")), Origin.Settings(twins.Subject.At("repo")));
    }

    [Fact]
    public void The_hook_gets_gits_arguments_and_decides_the_exit_code()
    {
        twins.Both(repo => repo.WriteExecutable(
            "template/hooks/post-checkout", "#!/bin/sh\necho \"$@\" >hooked; echo from the hook; exit 1\n"));
        string[] command = ["clone", "--template=template", origin.Url, "c"];

        twins.Subject.PCheckout(command).AssertExit(twins.Reference.Git(command).ExitCode, "from the hook");

        twins.At("c").AssertSame();
    }

    [Fact]
    public void An_empty_remote_and_a_bare_clone_get_no_files()
    {
        using var empty = TestRepo.Create();

        twins.Run(SnapshotParts.None, "clone", empty.Root, "c");
        twins.Run(SnapshotParts.None, "clone", "--bare", origin.Url);

        twins.At("c").AssertSame();
        twins.At("repo.git").AssertSame(SnapshotParts.Head | SnapshotParts.Refs);
    }

    [Fact]
    public void A_failed_download_leaves_nothing_and_a_full_folder_is_refused()
    {
        twins.Both(repo => repo.Write("full/mine.txt", "mine\n"));

        twins.Run(SnapshotParts.Files, "clone", "-b", "nothing", origin.Url).AssertExit(128, "nothing");
        twins.Run(SnapshotParts.Files, "clone", origin.Url, "full").AssertExit(128, "not an empty folder");
        twins.Run(SnapshotParts.Files, "clone", "--", "--upload-pack=touch canary", "c").AssertExit(128);
    }

    [Fact]
    public void A_failed_checkout_keeps_the_download()
    {
        using var source = TestRepo.Create();
        source.CommitTree("main", source.RawTree(("100644", "..", source.Blob("x"))));

        twins.Subject.PCheckout("clone", source.Root, "c").AssertExit(128, "invalid path", "download is kept");

        Assert.Equal(source.Id("main"), twins.Subject.At("c").Id("HEAD"));
        Assert.False(twins.Subject.Exists("c/.git/index.lock"));
    }

    [Fact]
    public void A_dry_run_counts_and_leaves_nothing()
    {
        Assert.Contains(
            "write 2,",
            twins.Subject.PCheckout("clone", "--dry-run", origin.Url).AssertSuccess().Output,
            StringComparison.Ordinal);

        Assert.Empty(Directory.GetFileSystemEntries(twins.Subject.Root));
    }

    [Fact]
    public void HTTP_and_SSH_work_through_git()
    {
        Needs.Unix();
        using var server = new GitHttpServer(origin.Repo.Root);

        twins.Run(SnapshotParts.None, "clone", server.Url + ".git", "http");
        twins.Run(
            SnapshotParts.None,
            "-c",
            $"core.sshCommand={FakeSsh()}",
            "-c",
            "ssh.variant=simple",
            "clone",
            $"me@host.invalid:{origin.Repo.Root}",
            "ssh");

        twins.At("http").AssertSame();
        twins.At("ssh").AssertSame();
        Assert.Equal("b\n", twins.Subject.Read("ssh/dir/b.txt"));
    }

    [Theory]
    [InlineData("PATH")]
    [InlineData("--sparse -b v1 URL")]
    [InlineData("-o up -c core.autocrlf=true HTTP")]
    [InlineData("--depth 1 -b topic HTTP")]
    [InlineData("SSH")]
    public void Without_git_a_clone_is_the_same(string options)
    {
        Needs.Unix();
        using var server = new GitHttpServer(origin.Repo.Root);
        var places = new Dictionary<string, string>
        {
            ["PATH"] = origin.Repo.Root,
            ["URL"] = origin.Url,
            ["HTTP"] = server.Url + ".git",
            ["SSH"] = $"ssh://host.invalid{origin.Repo.Root}"
        };
        string[] command = ["clone", .. options.Split(' ').Select(word => places.GetValueOrDefault(word, word)), "c"];
        var environment = Origin.NoGit();
        environment["GIT_SSH"] = FakeSsh();

        twins.Reference.Setup(
            ["-c", $"core.sshCommand={environment["GIT_SSH"]}", "-c", "ssh.variant=simple", .. command]);
        twins.Subject.PCheckoutProcess(environment, command).AssertSuccess();

        twins.At("c").AssertSame(SnapshotParts.Checkout | SnapshotParts.Refs);
        Assert.Equal(
            twins.Reference.At("c").GitText("log", "--oneline"), twins.Subject.At("c").GitText("log", "--oneline"));
        Assert.Equal(twins.Reference.Read("c/.git/logs/HEAD"), twins.Subject.Read("c/.git/logs/HEAD"));
        twins.Subject.At("c").AssertClean();
    }

    [Fact]
    public void Without_git_an_option_that_needs_it_is_named()
    {
        twins.Subject.PCheckoutProcess(Origin.NoGit(), "clone", "--filter=blob:none", origin.Url)
            .AssertExit(128, "--filter needs git");

        Assert.False(twins.Subject.Exists("repo"));
    }

    /// <summary>Runs its last argument here instead of connecting anywhere.</summary>
    private string FakeSsh() => twins.Subject
        .WriteExecutable(
            "../ssh",
            $"#!/bin/sh\nPATH='{Environment.GetEnvironmentVariable("PATH")}'; export PATH\nfor last; do :; done\n"
                + "exec /bin/sh -c \"$last\"\n")
        .PathOf("../ssh");
}
