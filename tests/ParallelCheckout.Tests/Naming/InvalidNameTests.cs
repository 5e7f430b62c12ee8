namespace ParallelCheckout.Tests.Naming;

public sealed class InvalidNameTests(NtfsVolume ntfs)
{
    private const string WindowsRules = "--name-rules=windows";

    private static readonly TestFile[] Devices = [("conf/aux.ini", "aux"), ("nul", "nul"), ("auxiliary.txt", "fine")];

    [Fact]
    public void A_clone_onto_NTFS_skips_device_names_and_keeps_them_in_the_index()
    {
        using var source = TestRepo.Create().Commit("main", Devices);
        var folder = ntfs.NewFolder();

        var result = folder.PCheckout("clone", "--json", source.Root, "work")
            .AssertExit(0, "conf/aux.ini", "nul", "device", "hook");

        var clone = folder.At("work");
        Assert.Equal(["conf/aux.ini reserved-name", "nul reserved-name"], result.Reasons());
        Assert.Equal(["auxiliary.txt"], clone.Listing());
        clone.AssertSkips("conf/aux.ini", "nul");
        Assert.Equal(source.Id("main^{tree}"), clone.GitText("write-tree"));
    }

    [Theory]
    [InlineData("--invalid-names=fail")]
    [InlineData("--strict")]
    public void A_refusal_names_every_path_and_comes_before_any_write(string option)
    {
        using var repo = TestRepo.Empty().Init().Commit("main", Devices);

        repo.PCheckout("checkout", WindowsRules, option, "main").AssertExit(1, "conf/aux.ini", "nul");

        Assert.Empty(repo.Listing());
        Assert.False(
            repo.Exists(".git/index") || repo.Exists(".git/index.lock") || repo.Exists(".git/pcheckout/skipped"));
    }

    [Fact]
    public void A_dry_run_reports_the_skips_and_leaves_no_trace()
    {
        using var repo = TestRepo.Empty().Init().Commit("main", Devices);
        string config = repo.Read(".git/config");

        Assert.Equal(
            2,
            repo.PCheckout("checkout", WindowsRules, "--dry-run", "--json", "main").AssertSuccess().Reasons().Length);

        Assert.Empty(repo.Listing());
        Assert.Equal(config, repo.Read(".git/config"));
        Assert.False(repo.Exists(".git/pcheckout/skipped") || repo.Exists(".git/hooks"));
    }

    [Fact]
    public void A_skipped_entry_follows_every_command_without_touching_the_disk()
    {
        var repo = ntfs.NewFolder()
            .Init()
            .Commit("one", ("aux.c", "1"), ("a", ""))
            .Commit("two", ("aux.c", "2"), ("q?", ""), ("a", ""))
            .Commit("three", ("a", ""));

        repo.PCheckout("checkout", "one").AssertSuccess();
        repo.PCheckout("switch", "--detach", "two").AssertExit(0, "q?");
        repo.AssertSkips("aux.c", "q?");
        repo.PCheckout("reset", "--hard", "one").AssertSuccess();
        repo.AssertSkips("aux.c");
        repo.PCheckout("merge", "--ff-only", "three").AssertSuccess();
        repo.AssertSkips();
        repo.PCheckout("restore", "--source=two", "--worktree", "aux.c").AssertExit(0, "aux.c");
        repo.PCheckout("restore", "--source=two", "--staged", "q?").AssertSuccess();
        repo.PCheckout("checkout", "one", "--", "aux.c").AssertExit(0, "aux.c");

        Assert.Equal(["aux.c", "q?"], repo.Marked());
        Assert.Equal(["a"], repo.Listing());
    }

    [Fact]
    public void Write_creates_what_NTFS_can_store_and_then_treats_it_as_any_file()
    {
        Needs.Unix();
        using var repo = TestRepo.Empty().Init()
            .Commit("one", ("aux.c", "1"), ("dot.", "1"), ("a:b", ""), ("a\\b", ""))
            .Commit("two", ("aux.c", "2"));

        repo.PCheckout("checkout", WindowsRules, "--invalid-names=write", "one").AssertSuccess();
        Assert.Equal(["aux.c", "dot."], repo.Listing());
        repo.AssertSkips("a:b", "a\\b", "aux.c", "dot.");

        repo.Write("dot.", "my edit").PCheckout("switch", WindowsRules, "two").AssertExit(1, "dot.");
        repo.Write("dot.", "1").PCheckout("switch", WindowsRules, "two").AssertSuccess();
        Assert.Equal(["aux.c"], repo.Listing());
        Assert.Equal("2", repo.Read("aux.c"));
        repo.AssertSkips("aux.c");
    }

    [Fact]
    public void A_name_that_the_volume_refuses_all_the_same_is_skipped()
    {
        var repo = ntfs.NewFolder().Init().Commit("main", ("aux.c", ""), ("nul/a", ""), ("b", ""));

        var result = repo.PCheckout("checkout", "--json", "--invalid-names=write", "main").AssertSuccess();

        Assert.Equal(["aux.c refused-name", "nul/a refused-name"], result.Reasons());
        repo.AssertSkips("aux.c", "nul/a");
    }

    [Fact]
    public void A_mark_goes_with_its_cause_but_not_over_unknown_content_and_the_users_marks_stay()
    {
        Needs.Unix();
        using var repo = TestRepo.Empty()
            .Init()
            .Commit("main", ("aux.c", "aux"), ("nul", "nul"), ("prn", "prn"), ("mine", "mine"));
        repo.PCheckout("checkout", WindowsRules, "main").AssertSuccess();
        repo.Setup("update-index", "--skip-worktree", "mine")
            .Delete("mine")
            .Write("nul", "my work")
            .Write("prn", "prn");

        repo.PCheckout("checkout", "-f", "main").AssertExit(0, "nul");

        Assert.Equal(("aux", "my work"), (repo.Read("aux.c"), repo.Read("nul")));
        repo.AssertSkips("mine", "nul");
    }

    [Fact]
    public void Names_outside_a_sparse_cone_are_no_concern_until_the_cone_takes_them_in()
    {
        var repo = ntfs.NewFolder()
            .Init()
            .Commit("main", ("app/main.c", ""), ("logs/10:30.txt", ""), ("logs/a\\b.txt", ""));
        repo.Setup("sparse-checkout", "set", "app");

        Assert.Empty(repo.PCheckout("checkout", "--strict", "--json", "main").AssertSuccess().Reasons());
        repo.PCheckout("sparse-checkout", "add", "logs").AssertExit(0, "logs/10:30.txt", "logs/a\\b.txt");
        Assert.Equal(["app/", "app/main.c"], repo.Listing());
        repo.AssertSkips("logs/10:30.txt", "logs/a\\b.txt");

        Assert.Empty(repo.PCheckout("sparse-checkout", "set", "--json", "app").AssertSuccess().Reasons());
        repo.AssertSkips("logs/10:30.txt", "logs/a\\b.txt");
        Assert.Equal(2, repo.PCheckout("sparse-checkout", "disable", "--json").AssertSuccess().Reasons().Length);
        repo.AssertSkips("logs/10:30.txt", "logs/a\\b.txt");
    }

    [Fact]
    public void Export_follows_the_volume_that_it_writes_to()
    {
        using var source = TestRepo.Create().Commit("main", [.. Devices, ("README", "upper"), ("readme", "lower")]);
        var folder = ntfs.NewFolder();

        source.PCheckout("export", "--strict", "main", folder.PathOf("strict")).AssertExit(1, "README");
        var result = source.PCheckout("export", "--json", "main", folder.PathOf("out")).AssertSuccess();

        Assert.Equal(["README case-collision", "conf/aux.ini reserved-name", "nul reserved-name"], result.Reasons());
        Assert.Equal(["out/", "out/auxiliary.txt", "out/readme"], folder.Listing());
        Assert.Equal("lower", folder.Read("out/readme"));
        Assert.False(source.Exists(".git/pcheckout"));
    }

    [Fact]
    public void A_long_path_is_written_and_removed_and_git_is_told()
    {
        string path = $"{new string('d', 150)}/{new string('f', 150)}";
        using var source = TestRepo.Create().Commit("short", ("a", "")).Commit("main", ("a", ""), (path, "long"));
        source.PCheckout("clone", WindowsRules, source.Root, "../clone").AssertExit(0, "core.longpaths");
        var clone = source.At("../clone");
        Assert.Equal(("long", "true"), (clone.Read(path), clone.GitText("config", "core.longpaths")));
        clone.AssertClean();

        clone.Setup("config", "--unset", "core.longpaths").PCheckout("switch", WindowsRules, "short").AssertSuccess();
        Assert.Equal(["a"], clone.Listing());
        clone.PCheckout("switch", WindowsRules, "main").AssertExit(0, "git config core.longpaths true");
    }

    [Theory]
    [InlineData("pcheckout.nameRules=dos")]
    [InlineData("pcheckout.invalidNames=rename")]
    public void A_setting_with_an_unknown_value_is_named(string setting)
    {
        using var repo = TestRepo.Empty().Init().Commit("main", ("a", ""));

        repo.PCheckout("-c", setting, "checkout", "main").AssertExit(128, setting.Split('='));
    }
}
