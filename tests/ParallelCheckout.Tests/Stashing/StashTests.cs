namespace ParallelCheckout.Tests.Stashing;

public sealed class StashTests
{
    private const string Lines = Project.Lines;

    [Theory]
    [InlineData("stash", "stash pop")]
    [InlineData("stash -u -m saved", "stash pop --index")]
    [InlineData("stash save -u half a fix", "stash pop")]
    [InlineData("stash push --all", "stash apply 0")]
    [InlineData("stash push -u -- src notes", "stash apply stash@{0}")]
    [InlineData("stash --keep-index -- src", "stash pop")]
    public void The_stash_has_gits_id_and_comes_back_as_in_git(string push, string pop)
    {
        using var twins = Project.Twins().Both(Project.Work);

        var saved = twins.Run(push.Split(' '));
        twins.Both(repo => repo.Setup("commit", "-qa", "--allow-empty", "-m", "Meanwhile")).Run(pop.Split(' '));

        Assert.StartsWith("Saved working directory and index state ", saved.Output, StringComparison.Ordinal);
    }

    [Theory]
    [InlineData("stash --staged", "stash pop")]
    [InlineData("stash push -S --keep-index -m saved", "stash apply refs/stash@{0}")]
    [InlineData("stash save --staged --no-staged -u", "stash branch new")]
    [InlineData("stash push -S src", "stash branch topic")]
    [InlineData("stash push -S -u", "stash branch")]
    public void A_stash_of_what_is_staged_leaves_the_other_edits(string push, string pop)
    {
        using var twins = Project.Twins().Both(repo => repo
            .Write("top", $"staged\n{Lines}").Write("src/new", "new\n").Delete("src/gone").Setup("add", ".")
            .Write("top", $"staged\n{Lines}{(push.EndsWith("src", StringComparison.Ordinal) ? "" : "more\n")}")
            .Write("src/deep/lib", "mine\n").Write("notes", ""));

        twins.Run(push.Split(' '));
        twins.Both(repo => repo.Setup("commit", "-qa", "--allow-empty", "-m", "Meanwhile")).Run(pop.Split(' '));
    }

    [Fact]
    public void A_staged_change_that_was_edited_again_cannot_be_stashed_alone()
    {
        Needs.GitVersion(2, 45);
        using var repo = Project.Copy().Write("top", "mine\n");
        repo.PCheckout("stash", "-S").AssertExit(1, "No staged changes");
        string before = repo.Setup("add", "top").Write("top", "mine again\n").Snapshot();

        repo.PCheckout("stash", "-S").AssertExit(1, "Cannot remove worktree changes", "top");

        Assert.Equal(before, repo.Snapshot());
    }

    [Theory]
    [InlineData("stash@{1}")]
    [InlineData("saved")]
    public void A_branch_is_made_where_the_stash_was_and_git_prints_the_same(string name)
    {
        using var twins = Project.Twins().Both(Project.Work).Both(repo => repo
            .Setup("stash", "-u").Setup("tag", "saved", "stash").Write("top", "newer").Setup("stash")
            .Checkout("topic"));

        Assert.Equal(
            twins.Reference.Git("stash", "branch", "new", name).AssertSuccess().Output,
            twins.Subject.PCheckout("stash", "branch", "new", name).AssertSuccess().Output);

        twins.AssertSame();
    }

    [Fact]
    public void A_pop_from_a_subfolder_prints_what_git_prints()
    {
        using var twins = Project.Twins().Both(Project.Work);
        var inside = twins.At("src");
        inside.Run("stash", "-u");

        Assert.Equal(
            inside.Reference.Git("stash", "pop").Output,
            inside.Subject.PCheckout("stash", "pop").AssertSuccess().Output);
    }

    [Fact]
    public void A_conflict_leaves_gits_markers_and_keeps_the_stash()
    {
        using var twins = Project.Twins()
            .Both(repo => repo.Config("merge.conflictStyle", "diff3").Write("top", $"mine\n{Lines}"));
        twins.Run("stash");
        twins.Both(repo => repo.Checkout("topic"));

        string output = twins.Run("stash", "pop", "--index").AssertExit(1, "Index was not unstashed.").Output;

        Assert.Contains("CONFLICT (content): Merge conflict in top", output, StringComparison.Ordinal);
        Assert.EndsWith("The stash entry is kept in case you need it again.\n", output, StringComparison.Ordinal);
        Assert.Equal(twins.Reference.Id("AUTO_MERGE"), twins.Subject.Id("AUTO_MERGE"));
        twins.Run("stash").AssertExit(1, "top");
        twins.Run("stash", "pop").AssertExit(128, "top");
        twins.Run("reset", "--merge").AssertSuccess();
    }

    [Theory]
    [InlineData("files")]
    [InlineData("reftable")]
    public void Popping_an_older_stash_drops_only_that_one(string format)
    {
        Needs.GitVersion(2, 56);
        using var twins = TwinRepos.Create(
            repo => repo.Commit("main", ("a", "")).Checkout("main"), $"--ref-format={format}");
        foreach (string text in new[] { "one", "two", "three" })
        {
            twins.Both(repo => repo.Write("a", text)).Run("stash");
        }

        twins.Run("stash", "pop", "1").AssertSuccess();

        Assert.Equal("two", twins.Subject.Read("a"));
    }

    [Theory]
    [InlineData("stash", 0)]
    [InlineData("stash pop", 128)]
    [InlineData("stash apply nowhere", 128)]
    [InlineData("stash apply main", 128)]
    [InlineData("stash push nothing", 128)]
    [InlineData("stash -- nothing", 1)]
    public void With_nothing_to_work_on_the_exit_code_is_gits(string command, int exitCode)
    {
        using var twins = Project.Twins();

        twins.Run(command.Split(' ')).AssertExit(exitCode);
    }

    [Theory]
    [InlineData("list")]
    [InlineData("drop")]
    [InlineData("-p")]
    public void What_stays_with_git_is_refused_by_name(string word)
    {
        using var repo = Project.Copy().Write("top", "mine");

        repo.PCheckout("stash", word).AssertExit(129, word);

        Assert.Equal("mine", repo.Read("top"));
    }

    [Fact]
    public void A_pop_that_would_overwrite_an_edit_changes_nothing()
    {
        using var repo = Project.Copy();
        Project.Work(repo);
        string before = repo.Setup("stash", "-u").Write("src/deep/lib", "later").Snapshot();

        repo.PCheckout("stash", "pop").AssertExit(128, "src/deep/lib", "overwritten by merge");

        Assert.Equal(before, repo.Snapshot());
    }

    [Theory]
    [InlineData("notes/today")]
    [InlineData("src/lib.o")]
    public void An_untracked_file_overwrites_nothing_and_then_the_stash_stays(string taken)
    {
        using var twins = Project.Twins().Both(Project.Work);
        twins.Run("stash", "-a");

        twins.Both(repo => repo.Write(taken, "later")).Run("stash", "pop").AssertExit(128, $"{taken} already exists");
    }

    [Theory]
    [InlineData("src/deep/lib")]
    [InlineData("notes/today")]
    public void An_edit_made_after_the_file_was_stored_survives(string path)
    {
        using var repo = Project.Copy();
        Project.Work(repo);
        repo.Config("filter.meddle.clean", $"cat; echo later >{path}")
            .Write(".git/info/attributes", "zz filter=meddle\n")
            .Write("zz", "z");

        repo.PCheckout("stash", "-u", "--workers=1").AssertExit(1, path);

        Assert.Equal("later\n", repo.Read(path));
    }

    [Fact]
    public void A_folder_in_the_place_of_a_tracked_file_is_not_thrown_away()
    {
        using var repo = Project.Copy().Delete("top").Write("top/mine", "mine");

        repo.PCheckout("stash").AssertExit(1, "top/mine");

        Assert.Equal("mine", repo.Read("top/mine"));
    }

    [Fact]
    public void A_stash_needs_no_name_or_address()
    {
        using var twins = Project.Twins().Both(Project.Work);
        Dictionary<string, string?> nobody = new() { ["GIT_CONFIG_GLOBAL"] = twins.Subject.PathOf("../none") };

        RunResult.Of("git", twins.Reference.Root, ["stash"], environment: nobody).AssertSuccess();
        twins.Subject.PCheckoutProcess(nobody, "stash").AssertSuccess();

        twins.AssertSame();
    }

    [Fact]
    public void A_dry_run_changes_nothing()
    {
        using var repo = Project.Copy();
        Project.Work(repo);
        string before = repo.Snapshot();

        Assert.Contains(
            "Would write 3, remove 2", repo.PCheckout("stash", "-u", "--dry-run").Output, StringComparison.Ordinal);
        Assert.Equal(before, repo.Snapshot());

        before = repo.Setup("stash").Snapshot();
        Assert.DoesNotContain(
            "Dropped", repo.PCheckout("stash", "pop", "--dry-run").AssertSuccess().Output, StringComparison.Ordinal);
        Assert.Equal(before, repo.Snapshot());
    }

    [Fact]
    public void Files_are_stored_as_git_add_stores_them()
    {
        Needs.Unix();
        using var twins = Project.Twins().Both(repo => repo
            .Config("filter.caps.clean", "tr A-Z a-z").Config("filter.caps.smudge", "tr a-z A-Z")
            .Write(".git/info/attributes", "top text=auto eol=crlf\n*.id ident\n*.caps filter=caps\n")
            .Write("top", "one\r\ntwo\r\n").Write("a.id", "$Id: 1 $\n").Write("a.caps", "LOUD").Write("empty", "")
            .Write("large", new byte[3 << 20]).WriteExecutable("run", "").Link("link", "top"));

        twins.Run("stash", "-u");
        twins.Subject.Setup("fsck", "--strict");
        twins.Run("stash", "pop").AssertSuccess();
    }

    [Theory]
    [InlineData("core.safecrlf=true", "eol=crlf")]
    [InlineData("core.safecrlf=false", "working-tree-encoding=UTF-16")]
    public void A_file_that_would_come_back_different_is_refused(string setting, string attribute)
    {
        using var repo = Project.Copy().Write(".git/info/attributes", $"top {attribute}\n").Write("top", "a\r\nb\n");

        Assert.NotEqual(0, repo.Git("-c", setting, "stash").ExitCode);
        repo.PCheckout("-c", setting, "stash").AssertExit(128, "top");

        Assert.Equal("a\r\nb\n", repo.Read("top"));
    }

    [Fact]
    public void The_content_of_an_LFS_file_is_kept_with_its_pointer()
    {
        Needs.Program("git-lfs");
        using var twins = Project.Twins().Both(repo => repo
            .Setup("lfs", "install", "--local", "--skip-repo")
            .Write(".git/info/attributes", "*.bin filter=lfs -text\n")
            .Write("art.bin", "picture"));

        twins.Run("stash", "-u");
        twins.Run("stash", "pop").AssertSuccess();

        Assert.Equal("picture", twins.Subject.Read("art.bin"));
    }

    [Fact]
    public void A_change_outside_a_sparse_checkout_comes_back_onto_the_disk()
    {
        using var twins = Project.Twins()
            .Both(repo => repo.Write("src/deep/lib", "mine")
                .Write("src/gone", "mine too")
                .Setup("stash")
                .Setup("sparse-checkout", "set", "other"));

        twins.Run("stash", "pop").AssertSuccess();
        Assert.Equal("mine", twins.Subject.Read("src/deep/lib"));
        twins.Run("stash").AssertSuccess();
    }

    [Theory]
    [InlineData("update-index --skip-worktree src/deep/lib src/gone")]
    [InlineData("sparse-checkout set other")]
    public void A_skip_worktree_mark_hides_no_change_that_comes_back(string marking)
    {
        using var repo =
            Project.Copy().Write("src/deep/lib", "mine").Delete("src/gone").Write("src/new", "").Setup("stash", "-u");

        repo.Setup(marking.Split(' ')).PCheckout("stash", "pop").AssertSuccess();

        Assert.Equal(" M src/deep/lib\n D src/gone\n?? src/new", repo.GitText("status", "--porcelain"));
    }

    [Fact]
    public void Another_repository_and_a_submodules_changes_stay_where_they_are()
    {
        using var twins = Project.Twins().Both(repo => repo
            .Setup("clone", "-q", "--template=", ".", "sub").Setup("add", "sub").Setup("commit", "-qm", "Add")
            .Setup("init", "-q", "--template=", "new/inner").Write("new/file", "").Write("sub/top", "mine"));

        twins.Run("stash", "-u").AssertExit(0, "new/inner");

        Assert.True(twins.Subject.Exists("new/inner/.git"));
    }

    [Fact]
    public void A_partial_clone_fetches_what_a_pop_needs()
    {
        Needs.GitVersion(2, 45);
        using var source = Project.Copy().Config("uploadpack.allowFilter", "true");
        Project.Work(source);
        source.Setup("stash", "-u").Setup("branch", "saved", "stash");
        using var twins = new TwinRepos(TestRepo.Empty(), TestRepo.Empty())
            .Both(repo => repo.Setup(
                "clone", "-q", "--template=", "--filter=blob:none", "-b", "topic", $"file://{source.Root}", "."));

        twins.Run("stash", "apply", "origin/saved").AssertSuccess();
    }
}
