using System.Text.Json;

namespace ParallelCheckout.Tests.Commands;

public sealed class OnePassCloneTests(Origin origin) : IClassFixture<Origin>, IDisposable
{
    private readonly CloneTwins twins = new();

    public void Dispose() => twins.Dispose();

    [Theory]
    [InlineData("-b topic -c core.autocrlf=true")]
    [InlineData("-b v1 -c pack.writeReverseIndex=false")]
    [InlineData("--depth=1 --ref-format=reftable")]
    [InlineData("--filter=blob:none")]
    [InlineData("--sparse")]
    [InlineData("--bare")]
    public void The_repository_is_the_one_that_git_makes(string options)
    {
        Needs.GitVersionFor(options, "--ref-format", 2, 45);
        Needs.GitVersionFor(options, "--filter", 2, 41);
        AssertOnePass(twins.Run(origin.Url, options.Split(' ')));
    }

    [Fact]
    public void A_source_that_is_shallow_and_SHA_256_is_cloned_as_git_does()
    {
        using var source = TestRepo.Create("--object-format=sha256")
            .Commit("main", ("a", "1\n"))
            .Commit("main", ("a", "2\n"));
        source.Write(".git/shallow", source.Id("main") + "\n");

        AssertOnePass(twins.Run(source.Root, "--no-local"));
    }

    [Theory]
    [InlineData("2")]
    [InlineData("0")]
    public void Smart_HTTP_brings_the_pack_to_us_in_either_protocol(string version)
    {
        using var server = new GitHttpServer(origin.Repo.Root);

        // In the old protocol, git would store so few objects loose.
        AssertOnePass(twins.Run(server.Url + ".git", "-c", $"protocol.version={version}", "-c", "fetch.unpackLimit=1"));
    }

    [Fact]
    public void HTTPS_works_with_the_users_certificate_and_credential_helper()
    {
        Needs.Unix();
        using var server = new GitHttpServer(origin.Repo.Root) { Login = "me:secret" };
        using var link = new Link(server.Url, isEncrypted: true);
        using var user = TestRepo.Empty().Write("trusted.pem", link.CertificatePem);
        user.Write("logins", link.Url.Replace("://", "://me:secret@", StringComparison.Ordinal) + "\n");
        string[] trust = ["-c", $"http.sslCAInfo={user.PathOf("trusted.pem")}"];
        string[] login = ["-c", $"credential.helper=store --file={user.PathOf("logins")}"];

        user.PCheckout(CloneTwins.WithStandIn, ["clone", .. login, link.Url + ".git", "c"])
            .AssertExit(128, "certificate");
        user.PCheckout(CloneTwins.WithStandIn, ["clone", .. trust, link.Url + ".git", "c"]).AssertExit(128, "Username");

        Assert.False(user.Exists("c"));
        AssertOnePass(twins.Run(link.Url + ".git", [.. trust, .. login]));
    }

    [Fact]
    public void SSH_works_against_a_real_server()
    {
        Needs.Unix();
        using var server = new SshServer();

        AssertOnePass(twins.Run(server.Url + origin.Repo.Root, "-c", $"core.sshCommand={server.Command}"));
    }

    [Theory]
    [InlineData("-c pcheckout.onePassClone=false", "pcheckout.onePassClone")]
    [InlineData("-c transfer.fsckObjects=true", "--strict")]
    [InlineData("-c core.sharedRepository=group", "core.sharedRepository")]
    [InlineData("--reference PATH --depth=1", "other objects")]
    public void Where_git_must_index_the_pack_the_report_says_why(string options, string reason) =>
        AssertLeftToGit(twins.Run(origin.Url, [.. options.Split(' ').Select(WithPath)]), reason);

    [Fact]
    public void An_empty_source_brings_no_pack()
    {
        using var empty = TestRepo.Create();

        AssertLeftToGit(twins.Run(empty.Url), "no pack");
    }

    [Fact]
    public void A_bundle_is_left_to_git()
    {
        using var folder = TestRepo.Empty();
        origin.Repo.Setup("bundle", "create", "-q", folder.PathOf("all.bundle"), "--all");

        AssertLeftToGit(twins.Run(folder.PathOf("all.bundle"), "--no-local"), "bundle");
    }

    [Fact]
    public void An_object_that_fsck_refuses_still_stops_the_clone()
    {
        using var source = TestRepo.Create();
        source.CommitTree("main", source.RawTree(("100644", ".git", source.Blob("x"))));

        twins.Home.PCheckout(CloneTwins.WithStandIn, "-c", "fetch.fsckObjects", "clone", "--no-local", source.Root, "c")
            .AssertExit(128, "hasDotgit");

        Assert.False(twins.Home.Exists("c"));
    }

    [Fact]
    public void The_program_is_its_own_stand_in_when_dotnet_starts_it_and_leaves_no_temporary_file()
    {
        Needs.Unix();
        var temporary = Directory.CreateDirectory(twins.Home.PathOf("it's here"));
        var environment = new Dictionary<string, string?> { ["TMPDIR"] = temporary.FullName };
        string[] command = [Path.Join(AppContext.BaseDirectory, "pcheckout.dll"), "clone", "--json", origin.Url, "c"];

        AssertOnePass(CloneTwins.DownloadOf(RunResult.Of("dotnet", twins.Home.Root, command, null, environment)));

        Assert.Empty(temporary.GetDirectories());
    }

    [Fact]
    public void A_temporary_folder_that_git_cannot_use_costs_only_time()
    {
        Needs.Unix();
        string unusable = Directory.CreateDirectory(twins.Home.PathOf("a:b")).FullName;

        var result = twins.Home.PCheckoutProcess(new() { ["TMPDIR"] = unusable }, "clone", "--json", origin.Url, "c");

        AssertLeftToGit(CloneTwins.DownloadOf(result), "temporary folder");
        twins.Clone.AssertClean();
    }

    [Fact]
    public void A_clone_into_another_work_tree_is_gits()
    {
        Dictionary<string, string?> environment = new() { ["GIT_WORK_TREE"] = twins.Home.PathOf("files") };

        twins.Home.PCheckoutProcess(environment, "-c", "pcheckout.handOver=true", "clone", origin.Url, "c")
            .AssertSuccess();

        Assert.Equal("1\n", twins.Home.Read("files/a.txt"));
    }

    [Fact]
    public void A_log_gets_whole_lines_of_progress()
    {
        string log = twins.Home.PCheckout(CloneTwins.WithStandIn, "clone", "--progress", origin.Url)
            .AssertSuccess().Error;

        Assert.Matches(@"(?m)^Receiving objects: 100% \((\d+)/\1\)[^\r]*$", log);
        Assert.Equal(1, log.Split("Cloning into").Length - 1);
    }

    private static void AssertOnePass(JsonElement download) =>
        Assert.True(download.GetProperty("onePass").GetBoolean(), download.ToString());

    private static void AssertLeftToGit(JsonElement download, string reason)
    {
        Assert.False(download.GetProperty("onePass").GetBoolean());
        Assert.Contains(reason, download.GetProperty("reason").GetString(), StringComparison.Ordinal);
    }

    private string WithPath(string word) => word == "PATH" ? origin.Repo.Root : word;
}
