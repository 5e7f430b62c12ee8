using System.Text;
using ParallelCheckout.Cli.Output;

namespace ParallelCheckout.Tests.Search;

public sealed class GrepSourceTests
{
    [Fact]
    public void What_is_on_disk_is_searched_whatever_length_the_index_remembers()
    {
        Needs.Unix();
        string[] names = ["same", "deep/grown", "deep/shrunk", "deep/er/folder", "pipe", "link"];
        using var repo = TestRepo.Create()
            .Commit("main", [.. names.Select(name => (TestFile)(name, "old word\n"))])
            .Checkout("main")
            .Write("same", "new word\n")
            .Write("deep/grown", "old word\nand another word\n")
            .Write("deep/shrunk", "word\n");
        const string Swaps = "rm deep/er/folder pipe link && mkdir deep/er/folder && mkfifo pipe && ln -s same link";
        RunResult.Of("sh", repo.Root, ["-c", Swaps]).AssertSuccess();

        Assert.Equal(repo.Git("grep", "-c", "word").Output, repo.PCheckout("grep", "-c", "word").Output);
    }

    [Fact]
    public void Bare_partial_and_sparse_clones_are_searched_as_by_git()
    {
        using var origin = TestRepo.Create()
            .Commit(
                "main", ("top", "alpha\n"), ("in/a", "alpha in\n"), ("out/b", "alpha out\n"), ("out/c", "alpha c\n"))
            .Config("uploadpack.allowFilter", "true");
        origin.Setup("clone", "-q", "--bare", ".", "../bare")
            .Setup("clone", "-q", "--filter=blob:none", "--no-checkout", origin.Url, "../partial")
            .Setup("clone", "-q", ".", "../sparse");
        var sparse = origin.At("../sparse").Setup("sparse-checkout", "set", "--sparse-index", "in");
        var partial = origin.At("../partial");

        GrepCorpus.Compare(origin.At("../bare"), "grep", "alpha", "main").AssertSuccess();
        GrepCorpus.Compare(origin.At("../bare"), "grep", "alpha").AssertExit(128, "revision");
        GrepCorpus.Compare(sparse, "grep", "alpha").AssertSuccess();
        GrepCorpus.Compare(sparse, "grep", "--cached", "alpha").AssertSuccess();
        GrepCorpus.Compare(
            sparse.Setup("sparse-checkout", "reapply", "--no-sparse-index").Write("out/b", "alpha here\n"),
            "grep",
            "here")
            .AssertSuccess();
        Assert.Equal(origin.Git("grep", "alpha", "main").Output, partial.PCheckout("grep", "alpha", "main").Output);
        Assert.Equal(2, Directory.GetFiles(partial.PathOf(".git/objects/pack"), "*.pack").Length);
    }

    [Fact]
    public void An_unmerged_file_is_searched_once()
    {
        using var repo = TestRepo.Create()
            .Commit("base", ("a", "alpha\n"))
            .Commit("topic", ("a", "alpha topic\n"))
            .Setup("branch", "main", "base")
            .Commit("main", ("a", "alpha main\n")).Checkout("main");
        repo.Git("merge", "topic").AssertExit(1);

        GrepCorpus.Compare(repo, "grep", "alpha").AssertSuccess();
        GrepCorpus.Compare(repo, "grep", "--cached", "alpha").AssertExit(1);
    }

    [Fact]
    public void Active_submodules_are_searched_at_any_depth()
    {
        using var inner = TestRepo.Create().Commit("main", ("i.txt", "alpha inner\n"));
        using var middle = TestRepo.Create().Commit("main", ("m.txt", "alpha middle\n")).Checkout("main")
            .Setup("submodule", "-q", "add", inner.Root, "inner").Setup("commit", "-qm", "Add");
        using var repo = TestRepo.Create().Commit("main", ("a", "alpha\n"), ("z", "alpha\n")).Checkout("main")
            .Setup("submodule", "-q", "add", middle.Root, "lib/middle")
            .Setup("submodule", "-q", "add", inner.Root, "idle")
            .Setup("commit", "-qm", "Add")
            .Setup("submodule", "-q", "update", "--init", "--recursive")
            .Config("submodule.idle.active", "false")
            .Write("lib/middle/m.txt", "alpha edited\n");

        Assert.All(
            [
                "alpha", "--cached alpha", "alpha HEAD", "alpha -- lib/middle/inner", "alpha HEAD -- */m.txt",
                "--no-recurse-submodules alpha"
            ],
            arguments =>
                GrepCorpus.Compare(repo, ["grep", "--recurse-submodules", .. arguments.Split(' ')]).AssertSuccess());
        GrepCorpus.Compare(repo.At("lib"), "-c", "submodule.recurse=true", "grep", "inner").AssertSuccess();

        repo.Setup("mv", "lib/middle", "moved").Setup("commit", "-qm", "Move");
        GrepCorpus.Compare(repo, "grep", "--recurse-submodules", "middle$", "HEAD~", "HEAD").AssertSuccess();
    }

    [Fact]
    public void With_crlf_a_line_ends_before_its_carriage_return()
    {
        using var repo =
            TestRepo.Create().Config("core.autocrlf", "true").Commit("main", ("a.txt", "alpha\n")).Checkout("main");

        GrepCorpus.Compare(repo, "grep", "alpha$").AssertExit(1);
        GrepCorpus.Compare(repo, "grep", "--cached", "alpha$").AssertSuccess();
        Assert.Equal("a.txt:alpha\r\n", repo.PCheckout("grep", "--crlf", "alpha$").Output);
        Assert.Equal("a.txt:alpha\n", repo.PCheckout("grep", "--crlf", "--cached", "alpha$").Output);
        Assert.Equal("a.txt:pha\n", repo.PCheckout("grep", "--crlf", "-o", "p.*$").Output);
    }

    [Theory]
    [InlineData("utf-16LE")]
    [InlineData("utf-16BE")]
    [InlineData("utf-32LE")]
    [InlineData("utf-8")]
    public void With_decode_a_file_is_read_by_its_byte_order_mark(string name)
    {
        var encoding = Encoding.GetEncoding(name);
        using var repo = TestRepo.Create()
            .Commit("main", ("w.txt", (byte[])[.. encoding.Preamble, .. encoding.GetBytes("alpha é\nbeta\n")]))
            .Checkout("main");

        GrepCorpus.Compare(repo, "grep", "^alpha").AssertExit(1);
        Assert.Equal("w.txt:1:alpha é\n", repo.PCheckout("grep", "--decode", "-n", "^alpha").Output);
        Assert.Equal("main:w.txt:alpha é\n", repo.PCheckout("grep", "--decode", "^alpha", "main").Output);
    }

    [Fact]
    public void With_decode_a_work_tree_file_is_read_by_its_attribute_and_a_blob_is_not()
    {
        using var repo = TestRepo.Create()
            .Commit("main", (".gitattributes", "w.txt working-tree-encoding=UTF-16LE\n"), ("w.txt", "alpha é\n"))
            .Checkout("main");

        GrepCorpus.Compare(repo, "grep", "alpha").AssertExit(1);
        Assert.Equal("w.txt:alpha é\n", repo.PCheckout("grep", "--decode", "alpha").Output);
        Assert.Equal("w.txt:alpha é\n", repo.PCheckout("grep", "--decode", "--cached", "alpha").Output);
    }

    [Fact]
    public void Textconv_runs_once_for_a_blob_and_never_beside_itself_and_its_failure_is_named()
    {
        Needs.Unix();
        using var repo = TestRepo.Create()
            .Commit(
                "main",
                [
                    (".gitattributes", "*.x diff=x\n"),
                    .. Enumerable.Range(0, 60).Select(i => (TestFile)($"{i}.x", $"alpha {i % 6}\n"))
                ])
            .Checkout("main")
            .Config("diff.x.textconv", "f() { mkdir ../busy && echo >> ../runs && cat \"$1\" && rmdir ../busy; }; f");

        Assert.Equal(
            repo.Git("grep", "alpha", "main").Output,
            repo.PCheckout("grep", "--threads=8", "--textconv", "alpha", "main").Output);
        Assert.Equal(6, repo.Read("../runs").Length);
        repo.PCheckout("-c", "diff.x.textconv=false", "grep", "--textconv", "alpha")
            .AssertExit(128, "diff.x.textconv", ".x'");
    }

    [Fact]
    public void Output_beyond_the_memory_budgets_keeps_its_order_and_a_closed_pipe_ends_it_quietly()
    {
        // 70 MB of output, from files longer than one block, among enough small ones to make several batches.
        string lines = string.Concat(Enumerable.Range(0, 350).Select(i => $"{i} {new string('a', 1000)}\n"));
        using var repo = TestRepo.Create()
            .Commit(
                "main",
                Enumerable.Range(0, 600).Select(i => (TestFile)($"{i}", i % 3 == 0 ? $"{lines}{i} a" : $"a {i}\n")))
            .Checkout("main");

        Assert.All(
            [
                ["--threads=5", "-n", "a"],
                ["--threads=5", "-n", "a", "main"],
                ["-n", "-A2", "^2[56]. "],
                ["-B1", "--all-match", "-e", "^1 ", "-e", "^349"]
            ],
            (string[] arguments) =>
                Assert.True(repo.Git(["grep", .. arguments])
                    .OutputBytes.AsSpan()
                    .SequenceEqual(repo.PCheckout(["grep", .. arguments]).AssertSuccess().OutputBytes)));
        var cutOff = repo.PCheckout(
            session => session with { Terminal = session.Terminal with { Output = new ClosingPipe() } },
            "grep",
            "--threads=5",
            "a");
        Assert.Equal((141, ""), (cutOff.ExitCode, cutOff.Error));
    }

    private sealed class ClosingPipe : WriteOnlyStream
    {
        private long written;

        public override void Write(ReadOnlySpan<byte> buffer) =>
            written += written < 1 << 20 ? buffer.Length : throw new OutputClosedException();
    }
}
