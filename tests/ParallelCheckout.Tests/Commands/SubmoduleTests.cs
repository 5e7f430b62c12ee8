namespace ParallelCheckout.Tests.Commands;

public sealed class SubmoduleTests(Superproject project) : IClassFixture<Superproject>
{
    [Theory]
    [InlineData("--recurse-submodules")]
    [InlineData("--recursive --shallow-submodules -b topic")]
    public void A_recursive_clone_equals_gits(string options)
    {
        using var twins = new TwinRepos(TestRepo.Empty(), TestRepo.Empty());

        Same(twins, ["clone", .. options.Split(' '), project.Top.Url, "."]).AssertSuccess();

        twins.Subject.AssertClean();
        foreach (string path in new[] { ".", "ext/lib", "ext/lib/in" })
        {
            twins.At(path).AssertSame();
            Assert.Equal(Origin.Settings(twins.Reference.At(path)), Origin.Settings(twins.Subject.At(path)));
        }
    }

    [Fact]
    public void Submodules_move_go_and_come_back_as_in_git()
    {
        using var twins = project.Twins();

        Same(twins, "switch", "--recurse-submodules", "topic").AssertSuccess();
        Assert.Equal("2\n", twins.Subject.Read("ext/lib/in/i.txt"));
        twins.Both(repo => repo.Config("submodule.recurse", "true").Write("ext/lib/in/i.txt", "mine\n"));
        Same(twins, "reset", "--hard").AssertSuccess();
        Same(twins.Both(repo => repo.Write("ext/lib/l.txt", "mine\n")), "restore", "ext").AssertSuccess();
        Same(twins, "checkout", "--no-recurse-submodules", "main").AssertSuccess();
        Same(twins, "checkout", "-f", "main").AssertSuccess();
        Same(twins, "checkout", "without").AssertSuccess();
        Assert.False(twins.Subject.Exists("ext"));
        Same(twins, "checkout", "topic").AssertSuccess();
        twins.Subject.AssertClean();
    }

    [Fact]
    public void A_pull_moves_the_submodules_that_lag_and_leaves_the_others_on_their_branch()
    {
        using var twins = project.Twins().Both(repo => repo.Config("submodule.recurse", "true"));
        twins.At("ext/lib")
            .Both(lib => lib.Setup("switch", "-qc", "work").Write("same.txt", "mine\n").Setup("add", "same.txt"));
        twins.At("ext/lib/in").Both(inner => inner.Checkout("origin/topic"));

        Same(twins, "pull", "--ff-only").AssertSuccess();
        Assert.Equal("1\n", twins.Subject.Read("ext/lib/in/i.txt"));

        twins.At("ext/lib").Both(lib => lib.Setup("reset", "-q", "--hard", "origin/topic"));
        Same(twins, "pull", "--ff-only", "origin", "topic").AssertSuccess();
        Assert.Equal("work", twins.Subject.At("ext/lib").GitText("branch", "--show-current"));
    }

    [Theory]
    [InlineData("--rebase", "", "work", 0)]
    [InlineData("--rebase", "l.txt", "", 128)]
    [InlineData("--no-rebase", "same.txt", "", 0)]
    public void A_pull_rebases_or_detaches_a_submodule_that_is_on_a_branch(
        string flag, string changed, string branch, int exitCode)
    {
        Needs.GitVersion(2, 45);
        using var twins = project.Twins().Both(repo => repo.Config("submodule.recurse", "true"));
        string file = changed == "" ? "mine.txt" : changed;
        twins.At("ext/lib").Both(lib => lib.Setup("switch", "-qc", "work").Write(file, "mine\n")
            .Setup("add", file)
            .Setup("commit", "-qm", "mine"));

        Same(twins, "pull", flag, "origin", "topic").AssertExit(exitCode);

        Assert.Equal(branch, twins.Subject.At("ext/lib").GitText("branch", "--show-current"));
        twins.At("ext/lib").AssertSame(SnapshotParts.Refs);
    }

    [Fact]
    public void A_pull_clones_a_new_submodule_and_will_not_rebase_a_commit_that_records_one()
    {
        Needs.GitVersion(2, 45);
        using var twins = project.Twins()
            .Both(repo => repo.Setup("submodule", "deinit", "-f", "ext").Delete(".git/modules"));
        Same(twins, "pull", "--recurse-submodules", "--ff-only", "origin", "topic").AssertSuccess();
        Assert.Equal("2\n", twins.Subject.Read("ext/lib/l.txt"));

        twins.Both(repo => repo.At("ext/lib").Checkout("main")).Both(repo => repo.Setup("commit", "-qam", "back"));
        Same(twins, "pull", "--recurse-submodules", "--rebase", "origin", "topic").AssertExit(128, "locally recorded");
    }

    [Theory]
    [InlineData("false", "--recurse-submodules")]
    [InlineData("true", "--no-recurse-submodules")]
    public void The_flag_of_a_pull_decides_whether_submodules_are_fetched(string setting, string flag)
    {
        using var twins = project.Twins()
            .Both(repo => repo.Config("submodule.recurse", setting)
                .At("ext/lib")
                .Setup("update-ref", "-d", "refs/remotes/origin/topic"));

        Same(twins, "pull", "--ff-only", flag).AssertSuccess();

        twins.At("ext/lib").AssertSame(SnapshotParts.Refs);
    }

    [Fact]
    public void A_submodule_and_a_plain_folder_replace_each_other()
    {
        using var repo = project.Clone.Copy().Config("submodule.recurse", "true");

        repo.PCheckout("switch", "vendored").AssertSuccess();
        repo.AssertClean();
        Assert.Equal(("copy\n", false), (repo.Read("ext/lib/in/i.txt"), repo.Exists("ext/lib/.git")));

        repo.PCheckout("switch", "main").AssertSuccess();
        Assert.Equal(Superproject.State(project.Clone), Superproject.State(repo));
    }

    [Fact]
    public void A_submodule_that_goes_with_its_repository_inside_leaves_that_in_the_store()
    {
        using var twins = project.Twins().Both(repo => repo.Config("submodule.recurse", "true")
            .Setup("clone", "-q", project.Lib.PathOf("../inner"), "deep/own")
            .Setup("submodule", "add", "-q", "./deep/own", "deep/own")
            .Setup("commit", "-qm", "own"));

        Same(twins, "switch", "topic").AssertSuccess();
        Assert.Equal((false, true), (twins.Subject.Exists("deep"), twins.Subject.Exists(".git/modules/deep/own/HEAD")));

        Same(twins, "switch", "main").AssertSuccess();
        Assert.Equal("1\n", twins.Subject.Read("deep/own/i.txt"));
    }

    [Fact]
    public void Local_work_in_a_submodule_refuses_before_anything_changes()
    {
        using var repo = project.Clone.Copy().Config("submodule.recurse", "true");
        var inner = repo.At("ext/lib/in");
        void Refuses(string branch, params string[] mentions)
        {
            string before = Superproject.State(repo);
            repo.PCheckout("switch", branch).AssertExit(1, mentions);
            Assert.Equal(before, Superproject.State(repo));
        }

        inner.Write("i.txt", "mine\n");
        Refuses("topic", "'ext/lib'", "'in'", "i.txt");
        Refuses("without", "i.txt");
        inner.Setup("add", "i.txt");
        Refuses("topic", "staged changes");
        inner.Setup("commit", "-qm", "mine");
        Refuses("topic", "git branch");
        Refuses("without", "git branch");
        inner.Setup("reset", "-q", "--hard");
        Refuses("topic", "git branch");
        inner.Checkout("main");
        repo.Write("t.txt", "mine\n");
        Refuses("without", "t.txt");

        repo.Delete("t.txt").Write("ext/lib/same.txt", "mine\n").PCheckout("switch", "topic").AssertSuccess();
        Assert.Equal("mine\n", repo.Read("ext/lib/same.txt"));
    }

    [Fact]
    public void A_missing_commit_refuses_and_a_submodule_that_is_not_wanted_or_not_there_is_left_alone()
    {
        using var repo = project.Clone.Copy().Config("submodule.recurse", "true");
        TestFile modules = (".gitmodules", repo.Read(".gitmodules") + Superproject.Section("new", "new", "../new"));
        repo.Commit(
            "ahead",
            modules,
            TestFile.Submodule("ext/lib", repo.Id("main")),
            TestFile.Submodule("new", repo.Id("main")));

        repo.PCheckout("switch", "ahead").AssertExit(1, "lacks commit");
        Assert.Equal(Superproject.State(project.Clone), Superproject.State(repo));

        repo.Config("submodule.libs/one.active", "false")
            .PCheckout("switch", "ahead")
            .AssertExit(0, "'new' has never been cloned");
        Assert.Equal(project.Lib.Id("main"), repo.At("ext/lib").Id("HEAD"));
    }

    [Fact]
    public void A_dry_run_counts_the_files_of_submodules()
    {
        using var repo = project.Clone.Copy();

        Assert.Contains(
            "write 3,",
            repo.PCheckout("switch", "--dry-run", "--recurse-submodules", "topic").AssertSuccess().Output,
            StringComparison.Ordinal);

        Assert.Equal(Superproject.State(project.Clone), Superproject.State(repo));
    }

    [Theory]
    [InlineData("topic", "i.txt", "resume")]
    [InlineData("topic", "i.txt", "abort")]
    [InlineData("topic", "t.txt", "resume")]
    [InlineData("without", "t.txt", "abort")]
    [InlineData("without", "l.txt", "abort")]
    public void An_interruption_is_finished_or_undone_from_the_top(string branch, string failing, string cure)
    {
        using var twins = project.Twins();
        var fault = WatchedWorkTree.With((verb, path) =>
        {
            if (verb == "remove" && path.ToText() == failing)
            {
                throw new IOException("made to fail");
            }
        });

        Assert.Contains(
            "made to fail",
            twins.Subject.PCheckout(fault, "switch", "--recurse-submodules", branch).Error,
            StringComparison.Ordinal);
        twins.Subject.PCheckout(cure).AssertSuccess();

        twins.Reference.Setup("switch", "--recurse-submodules", cure == "resume" ? branch : "main");
        Snapshots.AssertEqual(Superproject.State(twins.Reference), Superproject.State(twins.Subject));
        Assert.Empty(Directory.GetFiles(twins.Subject.Root, "index.lock", SearchOption.AllDirectories));
    }

    [Theory]
    [InlineData("../../../canary", "LIB", "cannot be stored safely")]
    [InlineData(@"..\\..\\canary", "LIB", "cannot be stored safely")]
    [InlineData("first/hooks", "LIB", "inside the repository of another")]
    [InlineData("second", "--upload-pack=touch canary", "no URL that is safe")]
    [InlineData("second", "../x%0ahost=y", "no URL that is safe")]
    [InlineData("second", "ext::touch canary", "cannot clone")]
    public void A_hostile_submodule_does_no_harm(string name, string url, string mention)
    {
        string inner = project.Lib.PathOf("../inner").Replace('\\', '/');
        string id = project.Lib.At("../inner").Id("main");
        string sections = Superproject.Section("first", "a", inner)
            + Superproject.Section(name, "b", url.Replace("LIB", inner, StringComparison.Ordinal))
            + "\tupdate = !touch canary\n";
        using var source = TestRepo.Create()
            .Commit("main", (".gitmodules", sections), TestFile.Submodule("a", id), TestFile.Submodule("b", id));

        source.PCheckout("clone", "--recurse-submodules", ".", "../c").AssertExit(128, mention);

        Assert.Empty(Directory.GetFileSystemEntries(source.PathOf(".."), "*canary", SearchOption.AllDirectories));
        Assert.Empty(Directory.GetFileSystemEntries(source.PathOf("../c/b")));
    }

    [Fact]
    public void A_submodule_may_not_name_a_local_path_unless_the_user_allows_that()
    {
        using var folder = TestRepo.Empty();
        string[] clone = ["-c", "protocol.file.allow=user", "clone", "--recurse-submodules", project.Top.Root];

        folder.PCheckout([.. clone, "with"]).AssertExit(128, "not allowed");
        folder.PCheckoutProcess(Origin.NoGit(), [.. clone, "without"]).AssertExit(128, "not allowed");

        folder.PCheckoutProcess(Origin.NoGit(), [.. clone[2..], "allowed"]).AssertSuccess();
        Assert.Equal(Superproject.State(project.Clone), Superproject.State(folder.At("allowed")));
    }

    private static RunResult Same(TwinRepos twins, params string[] command)
    {
        var result = twins.Run(SnapshotParts.None, command);
        Snapshots.AssertEqual(
            Superproject.State(twins.Reference), Superproject.State(twins.Subject), result.ToString());
        return result;
    }
}
