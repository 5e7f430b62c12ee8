using System.Text.Json;
using ParallelCheckout.Cli;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.Commands;

/// <summary>The files that a clone writes before its pack has ended.</summary>
public sealed class EarlyFilesTests : IDisposable
{
    private const int Stall = 400_000;

    private readonly CloneTwins twins = new();
    private readonly TestRepo source = TestRepo.Create();

    public void Dispose()
    {
        twins.Dispose();
        source.Dispose();
    }

    [Theory]
    [InlineData("")]
    [InlineData("-c pcheckout.nameRules=windows -c core.autocrlf=true")]
    [InlineData("-b v1")]
    [InlineData("--depth=1 -b v1")]
    public void Plain_files_are_written_early_by_the_attributes_of_their_folders(string options)
    {
        source.Commit(
            "main",
            (".gitattributes", "[attr]dos text eol=crlf\n*.bat dos\n"),
            ("a/b/.gitattributes", "*.txt dos ident\n*.bat -text\n"),
            ("a/b/c/deep.txt", "$Id$\n1\n"),
            ("a/b/run.bat", "2\n"),
            ("a/copy.txt", "3\n"),
            ("a/run.bat", "3\n"),
            ("empty", ""),
            TestFile.Executable("run.sh", "4\n"));
        source.Setup("tag", "-a", "-m", "first", "v1", "main").Commit("newer", ("other", "5\n"));

        // With more workers, a file can pass while its .gitattributes is still being hashed.
        string[] oneWorker = ["-c", "checkout.workers=1"];
        var download = twins.Run(
            source.Url, [.. oneWorker, .. options.Split(' ', StringSplitOptions.RemoveEmptyEntries)]);

        Assert.Equal(8, EarlyCount(download));
        twins.Clone.AssertClean();
    }

    [Theory]
    [InlineData("posix")]
    [InlineData("windows")]
    public void A_shallow_clone_does_not_wait_for_a_late_tree(string rules)
    {
        // With no tag, the server sends each tree just before its files.
        source.Commit("main", (".gitattributes", "* eol=crlf\n"), ("a", "1\n"), ("late/deep/b", "2\n"), ("z", "3\n"));

        var download = twins.Run(
            source.Url, "--depth=1", "-c", "checkout.workers=1", "-c", $"pcheckout.nameRules={rules}");

        Assert.Equal(3, EarlyCount(download));
        twins.Clone.AssertClean();
    }

    [Fact]
    public void Names_collide_alike_whether_or_not_their_trees_come_late()
    {
        source.Commit("main", ("A", "1\n"), ("a/b", "2\n"), ("aux", "3\n"), ("z/nul", "4\n"));
        string[] clone = ["clone", "--json", "--depth=1", "--name-rules=windows", source.Url];
        static string Skipped(RunResult result) =>
            JsonDocument.Parse(result.AssertSuccess().Output).RootElement.GetProperty("skipped").ToString();

        Assert.Equal(
            Skipped(twins.Home.PCheckout([.. clone, "plain"])),
            Skipped(twins.Home.PCheckout(CloneTwins.WithStandIn, [.. clone, "c"])));

        const SnapshotParts Parts = SnapshotParts.Files | SnapshotParts.Index;
        Assert.Equal(twins.Home.At("plain").Snapshot(Parts), twins.Clone.Snapshot(Parts));
    }

    [Fact]
    public void A_file_waits_if_it_comes_before_its_attributes()
    {
        source.Commit("main", ("-first.txt", "1\n"), (".gitattributes", "*.txt eol=crlf\n"), ("last.txt", "2\n"));

        var result = twins.Home.PCheckout(CloneTwins.WithStandIn, "clone", "--json", "--workers=1", source.Url, "c");

        Assert.Equal(2, EarlyCount(CloneTwins.DownloadOf(result)));
        Assert.Equal(("1\r\n", "2\r\n"), (twins.Clone.Read("-first.txt"), twins.Clone.Read("last.txt")));
    }

    [Theory]
    [InlineData("resume")]
    [InlineData("break")]
    [InlineData("cancel")]
    public void While_the_link_stalls_there_are_files_but_no_link_filter_or_hook(string then)
    {
        Needs.Unix();
        var random = new Random(1);
        source.Commit(
            "main",
            [
                (".gitattributes", "b filter=mark\n"), TestFile.Link("a", "c"), ("b", "filtered\n"), ("c", "plain\n"),
                .. Enumerable.Range(10, 40)
                    .Select(n => (TestFile)($"z/{n}", random.GetItems<byte>([.. "0123456789abcdef"u8], 40_000))),
            ]);
        using var server = new GitHttpServer(source.Root);
        using var link = new Link(server.Url, stallsAfter: Stall);
        using var cancel = new CancellationTokenSource();
        var home = twins.Home.WriteExecutable("hooks/post-checkout", "#!/bin/sh\n>../hooked\n");
        string[] seen = [];
        void Act(string verb, GitPath path)
        {
            if (verb == "create" && path.ToText() == "z/12")
            {
                seen = [.. new[] { "c/a", "c/b", "c/c", "hooked", "filtered" }.Where(home.Exists)];
                (then switch { "resume" => link.Resume, "break" => link.Break, _ => (Action)cancel.Cancel })();
            }
        }

        Session Adjust(Session session) => CloneTwins.WithStandIn(WatchedWorkTree.With(Act)(
            session with { Invocation = session.Invocation with { Cancellation = cancel.Token } }));
        var result = home.PCheckout(
            Adjust, "-c", "filter.mark.smudge=tee ../filtered", "-c", $"core.hooksPath={home.PathOf("hooks")}",
            "clone", "--workers=1", link.Url + ".git", "c");

        Assert.True(seen is ["c/c"], $"There were: {string.Join(' ', seen)}\n{result}");
        if (then == "resume")
        {
            result.AssertSuccess();
            Assert.True(home.Exists("hooked") && home.Exists("filtered"));
            twins.Clone.AssertClean();
            return;
        }

        result.AssertExit(then == "break" ? 128 : 130, then == "break" ? "broke off" : "interrupted");
        Assert.Equal([home.PathOf("hooks")], Directory.GetFileSystemEntries(home.Root));
    }

    [Theory]
    [InlineData("", "lacks the blob")]
    [InlineData("--depth=1", "did not send all necessary objects")]
    public void A_pack_that_lacks_an_object_leaves_nothing(string option, string mention)
    {
        Needs.Unix();
        source.Commit("main", ("a", "1\n"), ("b", "2\n"));
        string objects = string.Join(' ', new[] { "main", "main^{tree}", "main:a" }.Select(source.Id));
        string sender = source.WriteExecutable(
            "../send", $"#!/bin/sh\ncat >/dev/null; printf '%s\\n' {objects} | git pack-objects -q --stdout\n")
            .PathOf("../send");
        string[] server = [$"--upload-pack=git -c uploadpack.packObjectsHook='{sender}' upload-pack"];
        string[] options = [.. server, .. option.Split(' ', StringSplitOptions.RemoveEmptyEntries)];

        twins.Home.PCheckout(CloneTwins.WithStandIn, ["clone", .. options, source.Url, "c"]).AssertExit(128, mention);

        Assert.Empty(Directory.GetFileSystemEntries(twins.Home.Root));
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void A_full_disk_leaves_nothing_and_any_other_fault_keeps_the_download(bool isFull)
    {
        source.Commit("main", ("a", "1\n"), ("dir/b", "2\n"));
        var fault = WatchedWorkTree.With((verb, path) =>
        {
            if (verb == "create" && path.ToText() == "dir/b")
            {
                throw new FileSystemException(isFull ? FileError.NoSpace : FileError.Other, verb, path, "made to fail");
            }
        });

        var result = twins.Home.PCheckout(session => CloneTwins.WithStandIn(fault(session)), "clone", source.Url, "c");

        Assert.NotEqual(0, result.ExitCode);
        Assert.Contains("'dir/b': made to fail", result.Error, StringComparison.Ordinal);
        Assert.Equal((!isFull, !isFull), (twins.Home.Exists("c"), result.Error.Contains("download is kept")));
        Assert.False(twins.Home.Exists("c/a") || twins.Home.Exists("c/.git/index.lock"));
    }

    [Fact]
    public void Early_files_go_again_when_HEAD_turns_out_to_mean_another_tree()
    {
        source.Commit("main", ("first", "1\n"), ("dir/x", "2\n")).Commit("other", ("second", "3\n"));
        string standIn = source.GitText("commit-tree", "-m", "replacement", "other^{tree}");
        source.Setup("replace", "main", standIn);
        string[] replacements = ["-c", "remote.origin.fetch=refs/replace/*:refs/replace/*"];

        var result = twins.Home.PCheckout(
            CloneTwins.WithStandIn, ["clone", "--json", .. replacements, source.Url, "c"]);

        Assert.Equal(0, EarlyCount(CloneTwins.DownloadOf(result)));
        Assert.Equal((false, true), (twins.Clone.Exists("dir"), twins.Clone.Exists("second")));
        twins.Clone.AssertClean();
    }

    private static int EarlyCount(JsonElement download) => download.GetProperty("filesWrittenEarly").GetInt32();
}
