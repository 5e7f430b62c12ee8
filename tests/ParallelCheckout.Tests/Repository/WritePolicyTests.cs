using System.Runtime.Versioning;
using System.Text.RegularExpressions;

namespace ParallelCheckout.Tests.Repository;

[UnsupportedOSPlatform("windows")]
public sealed partial class WritePolicyTests
{
    private static readonly string[] Rewritten =
        ["config", "config.worktree", "info/sparse-checkout", "index", "HEAD", "logs/HEAD", "refs/heads/main"];

    [Theory]
    [InlineData("600")]
    [InlineData("666")]
    public void A_file_that_is_rewritten_keeps_its_mode(string octal)
    {
        Needs.Unix();
        using var repo = Create().Setup("sparse-checkout", "set", "one");
        var mode = (UnixFileMode)Convert.ToInt32(octal, 8);
        Array.ForEach(Rewritten, name => File.SetUnixFileMode(repo.PathOf($".git/{name}"), mode));
        string[] before = Array.ConvertAll(Rewritten, name => repo.Read($".git/{name}"));

        repo.PCheckout("sparse-checkout", "set", "--no-cone", "/*").AssertSuccess();
        repo.PCheckout("reset", "--hard", "topic").AssertSuccess();
        repo.PCheckout("switch", "--track", "-c", "new", "topic").AssertSuccess();

        Assert.All(Rewritten, (name, i) => Assert.NotEqual(before[i], repo.Read($".git/{name}")));
        Assert.All(Rewritten, name => Assert.Equal(mode, File.GetUnixFileMode(repo.PathOf($".git/{name}"))));
    }

    [Fact]
    public void A_file_that_is_a_link_stays_one()
    {
        Needs.Unix();
        string[] linked = ["config", "index", "info/sparse-checkout"];
        using var twins = new TwinRepos(Create(), Create()).Both(repo =>
        {
            repo.Setup("sparse-checkout", "set", "one");
            foreach (string name in linked)
            {
                repo.Write($"../kept/{name}", repo.ReadBytes($".git/{name}")).Delete($".git/{name}")
                    .Link($".git/{name}", $"{(name.Contains('/') ? "../" : "")}../../kept/{name}");
            }
        });

        twins.Run("sparse-checkout", "set", "two").AssertSuccess();
        twins.Run("switch", "--track", "-c", "new", "topic").AssertSuccess();

        Assert.All(linked, name => Assert.NotNull(new FileInfo(twins.Subject.PathOf($".git/{name}")).LinkTarget));
        Assert.Equal(twins.Reference.Read("../kept/config"), twins.Subject.Read("../kept/config"));
    }

    [Theory]
    [InlineData("false")]
    [InlineData("group")]
    [InlineData("0640")]
    public void New_files_and_folders_get_the_modes_that_git_gives_them(string shared)
    {
        Needs.Unix();
        Needs.GitVersion(2, 45);
        using var twins = TwinRepos.Create(
            repo => repo.Config("core.sharedRepository", shared).Commit("main", ("a", "1\n")));
        const string Script = """
            umask 077; "$0" checkout -fb deep/new main && echo 2 >a && "$0" stash -q && cd .git &&
            find index logs refs/stash refs/heads/deep objects/?? -exec ls -ld {} + | awk '{print $1, $NF}'
            """;

        string Modes(TestRepo repo, string program) =>
            RunResult.Of("sh", repo.Root, ["-c", Script, program]).AssertSuccess().Output;

        Assert.Equal(Modes(twins.Reference, "git"), Modes(twins.Subject, TestRepo.Executable));
    }

    [Theory]
    [InlineData("core.fsync=", "fsync idx, fsync pack, fsync rev")]
    [InlineData("core.fsync=none", "")]
    [InlineData("core.fsync=-pack,index", "fsync index")]
    [InlineData("core.fsync=all", "fsync idx, fsync index, fsync obj, fsync pack, fsync ref, fsync rev")]
    [InlineData("core.fsync=-derived core.fsyncObjectFiles=true", "fsync obj, fsync pack")]
    [InlineData("core.fsync=ref,none core.fsyncMethod=writeout-only", "sync_file_range ref")]
    [InlineData("core.fsync=loose,none core.fsyncMethod=batch", "fsync obj, sync_file_range obj")]
    public void What_git_flushes_is_flushed_and_in_gits_way(string settings, string expected)
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Runs only on Linux.");
        Needs.GitVersion(2, 45);
        using var origin = Create();
        string options = string.Concat(settings.Split(' ').Select(setting => $" -c {setting}"));
        string script = $"\"$0\" clone -q{options} {origin.Url} c && cd c && echo 3 >one/a && \"$0\" stash -q";

        string Flushed(string program)
        {
            using var folder = TestRepo.Empty();
            string[] words = ["-fy", "--seccomp-bpf", "-o", "trace", "-e", "trace=fsync,fdatasync,sync_file_range"];
            RunResult.Of(Needs.Program("strace"), folder.Root, [.. words, "sh", "-c", script, program]).AssertSuccess();
            var calls = Flush().Matches(folder.Read("trace"));
            return string.Join(", ", calls.Select(call => $"{call.Groups[1]} {call.Groups[2]}").Distinct().Order());
        }

        Assert.Equal((expected, expected), (Flushed("git"), Flushed(TestRepo.Executable)));
    }

    /// <summary>Of the refs, only the stash counts: in a clone git writes the others itself.</summary>
    [GeneratedRegex(@"(\w+)\(\d+<[^>]*/(?:tmp_(?<2>[a-z]+)_|(?<2>index)\.|(?<2>ref)s/stash)")]
    private static partial Regex Flush();

    private static TestRepo Create() => TestRepo.Create()
        .Commits([("main", [("one/a", "1\n"), ("two/a", "1\n")]), ("topic", [("one/a", "2\n"), ("two/a", "2\n")])])
        .Checkout("main");
}
