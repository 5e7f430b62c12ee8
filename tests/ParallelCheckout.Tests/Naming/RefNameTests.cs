using CsCheck;
using ParallelCheckout.Naming;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Tests.Naming;

/// <summary>Branch and tag names that real NTFS cannot hold or tell apart.</summary>
public sealed class RefNameTests(NtfsVolume ntfs) : IDisposable
{
    private readonly TestRepo server = TestRepo.Create()
        .Commit("main", ("a", "1")).Setup("branch", "fix").Setup("branch", "topic/one").Setup("tag", "v1");

    public void Dispose() => server.Dispose();

    [Theory]
    [InlineData("refs/heads/fix|it")]
    [InlineData("refs/heads/aux/x", "--prune", "--all")]
    [InlineData("refs/heads/Fix")]
    [InlineData("refs/heads/Topic")]
    [InlineData("refs/tags/v<2")]
    [InlineData("refs/tags/V1")]
    [InlineData("refs/tags/nul", "--tags", "origin", "main")]
    public void A_pull_names_what_it_leaves_out_and_fetches_the_rest(string name, params string[] arguments)
    {
        var clone = Clone();
        clone.Setup("pack-refs", "--all");
        for (int round = 2; round <= 3; round++)
        {
            server.Commit("main", ("a", $"{round}")).Setup("update-ref", name, "main");
            server.Setup("tag", "-am", "Good", $"good{round}");

            string error = clone.PCheckout(["pull", .. arguments]).AssertExit(0, $"\t{name}\n", "--refmap=").Error;

            Assert.Equal($"{round}", clone.Read("a"));
            Assert.Equal((server.Id("fix"), server.Id("v1")), (clone.Id("origin/fix"), clone.Id("v1")));
            Assert.Equal(server.Id($"good{round}"), clone.Id($"good{round}"));
            Assert.True(round == 2 || !error.Contains("error:", StringComparison.Ordinal), error);
        }

        clone.Setup("fetch", "--no-tags", "--refmap=", "origin", $"{name}:refs/heads/other");
        Assert.Equal(server.Id(name), clone.Id("other"));
        server.Setup("update-ref", "-d", name);
        Assert.DoesNotContain("left out", clone.PCheckout("pull").AssertSuccess().Error, StringComparison.Ordinal);
    }

    [Fact]
    public void A_clone_names_them_too_and_one_can_be_pulled_into_another_branch()
    {
        server.Commit("fix|it", ("a", "2")).Setup("branch", "Fix", "fix|it").Setup("tag", "-am", "Twin", "V1", "Fix");
        server.Setup("branch", "ahead|x").Commit("ahead|x", ("a", "3"));
        var clone = ntfs.NewFolder();

        clone.PCheckout("clone", server.Url, ".").AssertExit(0, "heads/Fix\n", "heads/fix|it\n", "tags/V1\n");

        Assert.Equal(
            ["main", "origin/fix", "origin/head", "origin/main", "origin/topic/one", "v1"],
            clone.GitText("for-each-ref", "--format=%(refname:lstrip=2)").Split('\n'));
        Assert.DoesNotMatch("error", clone.PCheckout("pull", "origin", "ahead|x").AssertSuccess().Error);
        Assert.Equal("3", clone.Read("a"));
        clone.Setup("fsck");
    }

    [Theory]
    [InlineData("aux", "-b", "aux")]
    [InlineData("fix|it", "--depth=1")]
    [InlineData("nul/x", "--origin=up", "--separate-git-dir=../apart")]
    public void A_clone_of_such_a_branch_is_detached_at_its_commit(string branch, params string[] options)
    {
        Needs.GitVersion(2, 49);
        server.Commit(branch, ("a", "2"));
        server.Setup("symbolic-ref", "HEAD", RefNames.Heads + (options[0] == "-b" ? "main" : branch));
        var clone = ntfs.NewFolder();

        clone.PCheckout(["clone", .. options, server.Url, "."]).AssertExit(0, "HEAD is detached");

        Assert.Equal(("2", server.Id(branch)), (clone.Read("a"), clone.Id("HEAD")));
        Assert.Equal(
            options[0] != "--depth=1", clone.GitText("branch", "-r").EndsWith("/topic/one", StringComparison.Ordinal));
        clone.Setup("fsck").AssertClean();
        server.Commit(branch, ("a", "3"));
        clone.PCheckout("pull", clone.GitText("remote"), branch).AssertSuccess();
        Assert.Equal("3", clone.Read("a"));
    }

    [Theory]
    [InlineData("aux", "main")]
    [InlineData("Fix", "Fix")]
    public void A_default_branch_stands_in_the_way_of_no_clone(string usual, string wanted)
    {
        server.Commit(usual, ("a", "2")).Setup("symbolic-ref", "HEAD", RefNames.Heads + usual);
        var clone = ntfs.NewFolder();

        clone.PCheckout("clone", "-b", wanted, server.Url, ".").AssertSuccess();

        Assert.Equal(server.Id(wanted), clone.Setup("fsck").Id("@{u}"));
    }

    [Theory]
    [InlineData("main", "pull --recurse-submodules")]
    [InlineData("main", "pull --no-recurse-submodules; submodule update")]
    [InlineData("main", "submodule update --remote")]
    [InlineData("aux", "pull; submodule update")]
    public void A_submodule_leaves_them_out_too(string usual, string commands)
    {
        Needs.GitVersionFor(usual, "aux", 2, 49);
        server.Commit(usual, ("a", "2")).Setup("symbolic-ref", "HEAD", RefNames.Heads + usual);
        using var top = TestRepo.Create();
        void Record() => top.Commit(
            "main",
            (".gitmodules", Commands.Superproject.Section("lib", "lib", server.Url)),
            TestFile.Submodule("lib", server.Id("main")));
        Record();
        var clone = ntfs.NewFolder();
        clone.PCheckout("clone", "--recurse-submodules", top.Url, ".").AssertSuccess();
        server.Commit("main", ("a", "3")).Setup("branch", "fix|it", "main");
        Record();

        Assert.All(commands.Split("; "), command => clone.PCheckout(command.Split(' ')).AssertSuccess());

        Assert.Equal(("3", server.Id("main")), (clone.Read("lib/a"), clone.At("lib").Id("origin/main")));
    }

    [Theory]
    [InlineData(false, "switch FIX", "'fix'")]
    [InlineData(true, "switch FIX", "'fix'")]
    [InlineData(false, "checkout Fix", "'fix'")]
    [InlineData(true, "checkout Fix", "'fix'")]
    [InlineData(true, "switch -c Fix", "'fix'")]
    [InlineData(false, "checkout -B Fix", "'fix'")]
    [InlineData(false, "rebase main FIX", "'fix'")]
    [InlineData(false, "worktree add linked FIX", "'fix'")]
    [InlineData(false, "switch -c Mine/two", "'mine/two'")]
    [InlineData(true, "switch topic/ONE", "'topic/one'")]
    public void A_branch_in_another_case_is_refused_with_its_name(bool isPacked, string command, string real)
    {
        var clone = Clone().Setup("branch", "fix").Setup("branch", "mine/one");
        if (isPacked)
        {
            clone.Setup("pack-refs", "--all");
        }

        clone.PCheckout(command.Split(' ')).AssertExit(128, $"is spelled {real}");

        Assert.Equal("main", clone.GitText("branch", "--show-current"));
        clone.PCheckout("switch", "fix").AssertSuccess();
    }

    [Fact]
    public void What_stays_can_all_be_held_and_nothing_else_is_left_out()
    {
        string[] words = ["a", "A", "b", "aux", "c|d"];
        var names = Gen.Int[0, words.Length - 1].Select(at => words[at]).Array[1, 2]
            .Select(parts => RefNames.Heads + string.Join('/', parts));

        Seeded.Check(names.Array[0, 8], count: 200, all =>
        {
            var unheld = RefClashes.Find([.. all.Select(name => new Ref(name, default))], [], [], NameRules.Windows);
            string[] kept = [.. all.Except(unheld)];
            bool IsBad(string name) => WindowsNames.Fault(GitPath.From(name)) != NameFault.None || kept.Any(other =>
                other != name
                && ($"{other}/".StartsWith($"{name}/", StringComparison.OrdinalIgnoreCase)
                    || name.StartsWith($"{other}/", StringComparison.OrdinalIgnoreCase)));
            Assert.All(all, name => Assert.Equal(IsBad(name), unheld.Contains(name)));
        });
    }

    private TestRepo Clone()
    {
        var clone = ntfs.NewFolder();
        clone.PCheckout("clone", server.Url, ".").AssertSuccess();
        return clone;
    }
}
