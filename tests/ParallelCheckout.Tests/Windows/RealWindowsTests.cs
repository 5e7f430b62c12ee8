using ParallelCheckout.Tests.FileSystem;

namespace ParallelCheckout.Tests.Windows;

/// <summary>What only Windows itself and Git for Windows can show. Elsewhere these skip, even in CI.</summary>
public sealed class RealWindowsTests
{
    public RealWindowsTests() => Needs.Windows();

    [Fact]
    public void The_index_holds_the_stat_data_that_Git_for_Windows_records()
    {
        using var repo = TestRepo.Create()
            .Commit("main", ("empty", ""), ("d/text", "a\n"), ("large", new byte[3 << 20]));
        repo.PCheckout("checkout", "main").AssertSuccess();
        string ours = repo.GitText("ls-files", "--debug");

        repo.Delete(".git/index").Setup("add", "-A");

        Assert.Equal(repo.GitText("ls-files", "--debug"), ours);
    }

    [Fact]
    public void With_the_privilege_links_are_real_and_of_the_right_kind()
    {
        Needs.Symlinks();
        using var repo = TestRepo.Create().Config("core.symlinks", "true")
            .Commit("main", ("d/file", "text"), TestFile.Link("to-folder", "d"), TestFile.Link("to-file", "d/file"))
            .Commit("topic", ("d/file", "text"));

        repo.PCheckout("checkout", "main").AssertSuccess();
        Assert.Equal(("text", "text"), (repo.Read("to-folder/file"), repo.Read("to-file")));
        repo.AssertClean();
        repo.PCheckout("switch", "topic").AssertSuccess();

        Assert.Equal((false, true), (repo.Exists("to-folder"), repo.Exists("d/file")));
    }

    [Fact]
    public void Without_the_privilege_a_link_is_a_plain_file_and_status_is_clean()
    {
        using var repo = TestRepo.Create()
            .Config("core.symlinks", "true")
            .Commit("main", TestFile.Link("latest", "v1.txt"));
        Assert.SkipWhen(
            Record.Exception(() => File.CreateSymbolicLink(repo.PathOf("../trial"), "nowhere")) is null,
            "This account may create symlinks.");

        repo.PCheckout("checkout", "main").AssertExit(0, "Developer Mode");

        Assert.Equal("v1.txt", repo.Read("latest"));
        repo.AssertClean();
    }

    [Fact]
    public void A_forced_checkout_replaces_a_junction_and_leaves_its_target_alone()
    {
        using var repo = TestRepo.Create().Commit("main", ("d/file", "tracked")).Write("../outside/file", "canary");
        FolderLinks.Create(repo, "d", "../outside");

        repo.PCheckout("checkout", "-f", "main").AssertSuccess();

        Assert.Equal(("tracked", "canary"), (repo.Read("d/file"), repo.Read("../outside/file")));
    }

    [Fact]
    public void No_file_is_written_through_a_short_name_that_Windows_made_up()
    {
        using var repo = TestRepo.Create().Write("longuntracked.txt", "mine");
        Needs.That(repo.Exists("LONGUN~1.TXT"), "8.3 names on the volume of the temporary folder");
        repo.Commit("main", ("LONGRE~1.TXT", "short"), ("longreport.txt", "long"), ("LONGUN~1.TXT", "theirs"));

        repo.PCheckout("checkout", "-f", "main").AssertExit(0, "LONGUN~1.TXT");

        Assert.Equal(
            ("short", "long", "mine"),
            (repo.Read("LONGRE~1.TXT"), repo.Read("longreport.txt"), repo.Read("longuntracked.txt")));
    }

    [Fact]
    public void The_process_that_holds_a_file_is_named()
    {
        using var repo = TestRepo.Create();
        LockedFileTests.ThreeFiles(repo);
        using (File.Open(repo.PathOf("m.bin"), FileMode.Open, FileAccess.Read, FileShare.None))
        {
            repo.PCheckout("-c", "pcheckout.lockTimeout=50", "switch", "topic")
                .AssertExit(1, "'m.bin'", $"(process {Environment.ProcessId})");
        }

        Assert.Equal("old", repo.Read("m.bin"));
    }

    [Fact]
    public void A_folder_takes_the_case_of_the_target_once_nothing_in_it_is_open()
    {
        using var repo = TestRepo.Create()
            .Commit("one", ("Docs/a.txt", "a"))
            .Commit("two", ("docs/a.txt", "a"))
            .Checkout("one")
            .Write("Docs/mine", "mine");
        using (File.OpenRead(repo.PathOf("Docs/mine")))
        {
            repo.PCheckout("-c", "pcheckout.lockTimeout=50", "switch", "two")
                .AssertExit(1, "another program", "pcheckout resume");
        }

        repo.PCheckout("resume").AssertSuccess();

        Assert.Equal(["docs"], Directory.GetDirectories(repo.Root, "d*").Select(Path.GetFileName));
        Assert.Equal("?? docs/mine", repo.GitText("status", "--porcelain"));
    }

    [Fact]
    public void A_long_path_is_clean_to_git_once_it_is_told_to_reach_it()
    {
        using var repo = TestRepo.Create()
            .Commit("main", (string.Join('/', Enumerable.Repeat(new string('d', 74), 4)), "far"));

        repo.PCheckout("checkout", "main").AssertExit(0, "core.longpaths");

        repo.Config("core.longpaths", "true").AssertClean();
    }
}
