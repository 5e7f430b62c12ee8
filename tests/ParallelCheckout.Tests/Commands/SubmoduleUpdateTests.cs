namespace ParallelCheckout.Tests.Commands;

public sealed class SubmoduleUpdateTests(Superproject project) : IClassFixture<Superproject>
{
    private static readonly string[] Repositories = [".", "ext/lib", "ext/lib/in"];

    [Theory]
    [InlineData("")]
    [InlineData("--init ext")]
    [InlineData("--init --recursive --remote --filter=blob:none")]
    [InlineData("--init --recursive --depth 1 --jobs 2")]
    public void New_submodules_are_cloned_as_git_clones_them(string options)
    {
        using var twins = ClonesOf(project.Top);

        Update(twins, options);

        foreach (string path in Repositories.Where(path => twins.Subject.Exists($"{path}/.git")))
        {
            twins.At(path).AssertSame();
            Assert.Equal(Origin.Settings(twins.Reference.At(path)), Origin.Settings(twins.Subject.At(path)));
        }
    }

    [Fact]
    public void Submodules_move_keep_local_changes_and_come_back_from_their_stored_repositories()
    {
        using var twins = project.Twins().Both(repo => repo.Checkout("topic").Write("ext/lib/same.txt", "mine\n"));

        Update(twins, "--recursive");
        Assert.Equal(
            ("2\n", "mine\n"), (twins.Subject.Read("ext/lib/in/i.txt"), twins.Subject.Read("ext/lib/same.txt")));

        Update(twins, "--force");
        Assert.Equal("same\n", twins.Subject.Read("ext/lib/same.txt"));

        Update(twins.Both(repo => repo.Delete("ext")), "--recursive");
        twins.Subject.AssertClean();
    }

    [Theory]
    [InlineData("branch=topic", "--remote", "2")]
    [InlineData("branch=.", "--remote --no-fetch --recursive", "2")]
    [InlineData("update=checkout", "--remote", "1")]
    [InlineData("update=none", "--checkout --merge", "2")]
    [InlineData("update=!false", "--checkout", "2")]
    public void Flags_and_settings_choose_the_commit_and_the_way_there(string setting, string options, string content)
    {
        string[] parts = setting.Split('=');
        using var twins = project.Twins()
            .Both(repo => repo.Checkout("topic").Config($"submodule.libs/one.{parts[0]}", parts[1]));

        Update(twins, options);

        Assert.Equal($"{content}\n", twins.Subject.Read("ext/lib/l.txt"));
    }

    [Theory]
    [InlineData("--rebase", "rebased into")]
    [InlineData("--merge -v", "merged in")]
    [InlineData("--rebase --recommend-shallow", "rebased into", "rebase.backend=apply")]
    public void A_submodules_own_commits_are_kept_on_its_branch(string options, string deed, string setting = "a.b=c")
    {
        Needs.GitVersionFor(options, " -v", 2, 40);
        using var twins = project.Twins().Both(repo => repo.Checkout("topic"));
        var lib = twins.At("ext/lib").Both(own => own.Setup("switch", "-qc", "work")
            .Write("same.txt", "mine\n")
            .Setup("commit", "-qam", "mine"));

        var result = twins.Run(SnapshotParts.Checkout, ["-c", setting, "submodule", "update", .. options.Split(' ')]);

        Assert.Contains($"'ext/lib': {deed} '{project.Lib.Id("topic")}'\n", result.AssertSuccess().Output);
        lib.AssertSame(SnapshotParts.Index | SnapshotParts.Head | SnapshotParts.Refs);
    }

    [Fact]
    public void A_change_that_would_be_lost_is_refused()
    {
        using var repo = project.Clone.Copy().Checkout("topic").Write("ext/lib/l.txt", "mine\n");

        repo.PCheckout("submodule", "update").AssertExit(1, "'ext/lib'", "l.txt");

        Assert.Equal("mine\n", repo.Read("ext/lib/l.txt"));
    }

    [Fact]
    public void One_failure_holds_no_other_submodule_back_and_paths_count_from_the_start_folder()
    {
        using var top = TestRepo.Create();
        string sections = Superproject.Section("a", "a", "../nowhere")
            + Superproject.Section("b", "b", project.Lib.Root);
        string commit = project.Lib.Id("main");
        top.Commit(
            "main",
            (".gitmodules", sections),
            ("dir/f", ""),
            TestFile.Submodule("a", commit),
            TestFile.Submodule("b", commit));
        using var repo = TestRepo.Empty().Setup("clone", "-q", top.Root, ".");

        var result = repo.At("dir").PCheckout("submodule", "update", "--init", "--jobs=1");

        result.AssertExit(128, "'a'", "registered for path '../b'");
        Assert.Equal($"Submodule path '../b': checked out '{commit}'\n", result.Output);
    }

    [Fact]
    public void Files_or_a_link_in_the_place_of_a_new_submodule_stay()
    {
        Needs.Unix();
        using var repo = TestRepo.Empty().Setup("clone", "-q", project.Top.Root, ".").Write("ext/lib/mine", "mine\n");

        repo.PCheckout("submodule", "update", "--init").AssertExit(1, "not empty");
        Assert.Equal("mine\n", repo.Read("ext/lib/mine"));

        string outside = Directory.CreateDirectory(repo.PathOf("../outside")).FullName;
        repo.Delete("ext").Link("ext", outside).PCheckout("submodule", "update").AssertExit(128, "take the place");
        Assert.Empty(Directory.GetFileSystemEntries(outside));
    }

    [Fact]
    public void A_commit_that_no_branch_holds_is_fetched_and_a_users_update_mode_is_obeyed()
    {
        using var lib = TestRepo.Create().Commit("main", ("a", "1\n")).Config("uploadpack.allowAnySHA1InWant", "true");
        using var top = TestRepo.Create();
        string sections = Superproject.Section("lib", "ext/lib", lib.Url);
        top.Commit("main", (".gitmodules", sections), TestFile.Submodule("ext/lib", lib.Id("main")));
        using var twins = ClonesOf(top);
        Update(twins, "--init");
        void Record(string content)
        {
            string commit = lib.GitText("commit-tree", "-m", content, lib.RawTree(("100644", "a", lib.Blob(content))));
            twins.Both(repo => repo.Setup("update-index", "--cacheinfo", $"160000,{commit},ext/lib"));
        }

        Record("second");
        Update(twins, "");
        Assert.Equal("second", twins.Subject.Read("ext/lib/a"));

        Record("third");
        Update(twins.Both(repo => repo.Config("submodule.lib.update", "none")), "");
        Update(twins.Both(repo => repo.Config("submodule.lib.update", "!echo >ran")), "");
        Assert.True(twins.Subject.Exists("ext/lib/ran"));
    }

    [Fact]
    public void Submodules_download_side_by_side_and_a_failed_one_leaves_nothing()
    {
        Needs.Unix();
        using var top = TestRepo.Create();
        string[] names = ["a", "b", "c"];
        string sections = string.Concat(names.Select(name => Superproject.Section(name, name, project.Lib.Root)));
        top.Commit(
            "main",
            [(".gitmodules", sections), .. names.Select(name => TestFile.Submodule(name, project.Lib.Id("main")))]);

        // Each checkout's hook waits until all three have reached theirs.
        using var repo = TestRepo.Empty().Setup("clone", "-q", top.Root, ".").WriteExecutable(
            "../hooks/post-checkout",
            "#!/bin/sh\n>here\nfor try in $(seq 600); do\n"
                + "[ -e ../a/here -a -e ../b/here -a -e ../c/here ] && exit; sleep 0.1; done; exit 1\n");
        repo.PCheckout("-c", "submodule.b.url=nowhere", "submodule", "update", "--init", "b").AssertExit(128, "'b'");
        Assert.Empty(Directory.GetFileSystemEntries(repo.PathOf("b")));
        Assert.False(repo.Exists(".git/modules/b"));

        repo.PCheckout("-c", $"core.hooksPath={repo.PathOf("../hooks")}", "submodule", "update", "--init")
            .AssertSuccess();
    }

    [Theory]
    [InlineData("status", 129)]
    [InlineData("update --filter=blob:none", 129)]
    [InlineData("update nothing", 1)]
    public void What_is_not_ours_or_names_nothing_changes_nothing(string words, int exitCode) =>
        project.Clone.PCheckout(["submodule", .. words.Split(' ')]).AssertExit(exitCode);

    private static TwinRepos ClonesOf(TestRepo top) => new TwinRepos(TestRepo.Empty(), TestRepo.Empty())
        .Both(repo => repo.Setup("clone", "-q", top.Url, "."));

    private static void Update(TwinRepos twins, string options)
    {
        string[] command = ["submodule", "update", .. options.Split(' ', StringSplitOptions.RemoveEmptyEntries)];
        var expected = twins.Reference.Git(command).AssertSuccess();
        var actual = twins.Subject.PCheckout(CloneTwins.WithStandIn, command).AssertSuccess();

        Assert.Equal(expected.Output, actual.Output);
        Assert.Equal(Superproject.State(twins.Reference), Superproject.State(twins.Subject));
    }
}
