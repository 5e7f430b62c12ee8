using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.Naming;

public sealed class AliasTests : IDisposable
{
    private const string Composed = "caf\u00e9.txt", Decomposed = "cafe\u0301.txt";

    private readonly TestRepo repo;

    public AliasTests()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "The simulated volume needs a case-sensitive one below it.");
        repo = TestRepo.Empty().Init();
    }

    public void Dispose() => repo.Dispose();

    [Theory]
    [InlineData("1")]
    [InlineData("8")]
    public void Look_alikes_are_created_before_a_long_name_can_take_them(string workers)
    {
        repo.Commit(
            "main",
            ("LONGRE~1.TXT", "short"),
            ("longreport.txt", "long"),
            ("OTHER~1.TXT", ""),
            ("longre~2.txt", "second"),
            ("longreport2.txt", ""),
            ("longfolder/a", ""), ("longfo~1", "file"), ("wide-folder/a", ""), ("wide-f~1/b", ""));

        new AliasingVolume { MakesShortNames = true }
            .PCheckout(repo, "checkout", "--strict", "--workers", workers, "main")
            .AssertSuccess();

        repo.AssertSkips();
    }

    [Fact]
    public void A_tracked_look_alike_that_now_names_another_file_is_not_removed()
    {
        var volume = new AliasingVolume { MakesShortNames = true };
        repo.Commit("short", ("LONGRE~1.TXT", "short"))
            .Commit("long", ("longreport.txt", "long"))
            .Commit("none", ("a", ""));
        volume.PCheckout(repo, "checkout", "long").AssertSuccess();
        repo.Setup("reset", "-q", "short");

        volume.PCheckout(repo, "reset", "--hard", "none").AssertSuccess();

        Assert.Equal(["a", "longreport.txt"], repo.Listing());
    }

    [Theory]
    [InlineData("1")]
    [InlineData("8")]
    public void Where_the_volume_merges_Unicode_forms_the_last_in_index_order_wins(string workers)
    {
        var volume = new AliasingVolume { MergesForms = true };
        repo.Commit("both", (Composed, "composed"), (Decomposed, "decomposed"), ("\u00e9", "file"), ("e\u0301/x", "x"))
            .Commit("one", (Decomposed, "decomposed"));

        var result = volume.PCheckout(repo, "checkout", "--json", "--workers", workers, "both").AssertSuccess();
        Assert.Equal([$"{Decomposed} name-collision", "\u00e9 name-collision"], result.Reasons());
        volume.PCheckout(repo, "reset", "--hard").AssertSuccess();
        Assert.Equal([Composed, "e\u0301/", "e\u0301/x"], repo.Listing());
        repo.AssertSkips(Decomposed, "\u00e9");

        volume.PCheckout(repo, "switch", "one").AssertSuccess();
        Assert.Equal([Decomposed], repo.Listing());
        repo.AssertSkips();
    }

    [Fact]
    public void A_file_that_was_there_under_another_name_stays_even_if_ignored_or_forced()
    {
        var volume = new AliasingVolume();
        repo.Commit("main", ("Notes.txt", "theirs"), ("Build/out", ""), ("a", ""))
            .Write("notes.txt", "mine")
            .Write("build", "mine")
            .Write(".git/info/exclude", "build\n");

        volume.PCheckout(repo, "checkout", "--strict", "main").AssertExit(1, "Notes.txt", "notes.txt");
        volume.PCheckout(repo, "checkout", "-f", "main").AssertExit(0, "Notes.txt", "notes.txt", "Build/out");
        Assert.Equal(("mine", "mine"), (repo.Read("notes.txt"), repo.Read("build")));

        volume.PCheckout(repo.Delete("notes.txt").Delete("build"), "checkout", "main").AssertSuccess();
        repo.AssertSkips();
    }

    [Fact]
    public void Merged_folders_take_the_last_spelling_and_a_case_sensitive_folder_holds_both_names()
    {
        repo.Commit("main", ("Lib/Util.h", ""), ("Lib/only.h", ""), ("lib/util.h", ""), ("wsl/A", ""), ("wsl/a", ""))
            .Write("wsl/mine", "");

        new AliasingVolume { CaseSensitiveFolder = "wsl" }
            .PCheckout(repo, "checkout", "--workers", "8", "main")
            .AssertSuccess();

        Assert.Equal(["lib/", "lib/only.h", "lib/util.h", "wsl/", "wsl/A", "wsl/a", "wsl/mine"], repo.Listing());
    }

    [Fact]
    public void A_folder_takes_the_targets_spelling_with_all_that_is_in_it()
    {
        var volume = DocsOnDisk();

        volume.PCheckout(repo, "switch", "two").AssertSuccess();
        Assert.Equal(["docs/", "docs/a.txt", "docs/mine", "readme"], repo.Listing());

        volume.PCheckout(repo, "switch", "one").AssertSuccess();
        Assert.Equal(["Docs/", "Docs/a.txt", "Docs/mine", "README"], repo.Listing());
    }

    [Theory]
    [InlineData("rename", "Docs", "resume", "docs/ docs/a.txt docs/mine readme")]
    [InlineData("rename", "Docs", "abort", "Docs/ Docs/a.txt Docs/mine README")]
    [InlineData("create", "z", "resume", "docs/ docs/a.txt docs/mine readme z")]
    [InlineData("create", "z", "abort", "Docs/ Docs/a.txt Docs/mine README")]
    public void A_change_of_case_that_is_held_up_can_be_finished_or_undone(
        string verb, string held, string command, string expected)
    {
        var volume = DocsOnDisk();
        repo.Commit("three", ("docs/a.txt", "a"), ("readme", "2"), ("z", ""));
        volume.BeforeChange = (request, path) =>
        {
            if (request == verb && path.ToText() == held)
            {
                throw new FileSystemException(FileError.Other, verb, path, "held up");
            }
        };

        volume.PCheckout(repo, "switch", "--workers", "1", held == "z" ? "three" : "two").AssertExit(1, held);
        volume.BeforeChange = null;
        volume.PCheckout(repo, command).AssertSuccess();

        Assert.Equal(expected, string.Join(' ', repo.Listing()));
        Assert.Equal("", repo.GitText("status", "--porcelain", "-uno"));
        Assert.False(repo.Exists(".git/pcheckout/saved"));
    }

    [Theory]
    [InlineData("resume", "file z", "FILE", "aux.c")]
    [InlineData("abort", "FILE")]
    public void Marks_are_right_after_an_interruption(string command, string listing, params string[] marked)
    {
        var volume = new AliasingVolume();
        repo.Commit("one", ("FILE", "upper"))
            .Commit("two", ("FILE", "upper"), ("file", "lower"), ("aux.c", ""), ("z", ""));
        volume.PCheckout(repo, "checkout", "one").AssertSuccess();
        volume.BeforeChange = (verb, path) =>
            _ = path.ToText() == "z" ? throw new FileSystemException(FileError.NoSpace, verb, path, "full") : 0;
        volume.PCheckout(repo, "switch", "--name-rules=windows", "--workers", "1", "two").AssertExit(1, "full");
        volume.BeforeChange = null;

        volume.PCheckout(repo, command).AssertSuccess();

        Assert.Equal(listing, string.Join(' ', repo.Listing()));
        repo.AssertSkips(marked);
        Assert.Equal(marked.Length > 0, repo.Exists(".git/pcheckout/skipped"));
        Assert.False(repo.Exists(".git/pcheckout/saved"));
    }

    private AliasingVolume DocsOnDisk()
    {
        var volume = new AliasingVolume();
        repo.Commit("one", ("Docs/a.txt", "a"), ("README", "1")).Commit("two", ("docs/a.txt", "a"), ("readme", "2"));
        volume.PCheckout(repo, "checkout", "one").AssertSuccess();
        repo.Write("Docs/mine", "mine");
        return volume;
    }
}
