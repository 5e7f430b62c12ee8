using LibGit2Sharp;

namespace ParallelCheckout.Tests.Naming;

/// <summary>A client that is built on libgit2 runs no hook, so only the marks protect a skipped path.</summary>
public sealed class OtherClientTests(NtfsVolume ntfs)
{
    [Theory]
    [InlineData(false, "10:30.txt", "Lib/Util.h", "a/b/aux.c")]
    [InlineData(true, "10:30.txt", "a/b/aux.c")]
    public void Staging_all_keeps_every_skipped_path(bool onNtfs, params string[] skipped)
    {
        using var repo = (onNtfs ? ntfs.NewFolder() : TestRepo.Empty()).Init().Config("pcheckout.nameRules", "windows");
        IEnumerable<TestFile> Files(string text) =>
            [.. skipped.Select(path => (TestFile)(path, text)), ("Lib/util.h", "winner"), ("z", "")];
        repo.Setup("config", "core.protectNTFS", "false").Commits([("main", Files("1")), ("next", Files("2"))]);
        repo.PCheckout("checkout", "main").AssertSuccess();
        repo.PCheckout("switch", "next").AssertSuccess();
        repo.Write("z", "edited").Write("new", "");

        using (var client = new LibGit2Sharp.Repository(repo.Root))
        {
            LibGit2Sharp.Commands.Stage(client, "*");
            var author = new Signature("Test", "test@example.invalid", DateTimeOffset.UnixEpoch);
            client.Commit("All", author, author);
        }

        Assert.Equal("A\tnew\nM\tz", repo.GitText("diff", "--name-status", "HEAD^!"));
    }
}
