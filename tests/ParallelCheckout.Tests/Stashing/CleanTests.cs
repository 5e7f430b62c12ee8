using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.Stashing;

public sealed class CleanTests
{
    [Theory]
    [InlineData("", "-f")]
    [InlineData("", "-fd")]
    [InlineData("", "-ndx")]
    [InlineData("", "-ffdx -e today")]
    [InlineData("", "-fX")]
    [InlineData("", "-fdX -e !lib.o -e notes")]
    [InlineData("", "-f *.txt mixed/")]
    [InlineData("", "-fdq")]
    [InlineData("src", "-fdx")]
    [InlineData("src", "-f ../notes")]
    [InlineData("notes", "-fd")]
    [InlineData("notes", "-f")]
    [InlineData("notes/old", "-fd :/")]
    public void It_removes_and_prints_what_git_does(string start, string options)
    {
        using var twins = Project.Twins().Both(Litter);
        string[] command = ["clean", .. options.Split(' ')];

        var expected = twins.Reference.At(start).Git(command).AssertSuccess();
        var actual = twins.Subject.At(start).PCheckout(command).AssertSuccess();

        twins.AssertSame(SnapshotParts.Files);

        Assert.Equal(Lines(expected), Lines(actual));

        // Inside a folder that stays, git's order is the file system's, and it takes a detour to the start folder.
        static IEnumerable<string> Lines(RunResult result) =>
            result.Output.Replace(" ./", " ").Replace(" ../old/", " ").Split('\n').Order();
    }

    [Theory]
    [InlineData("clean -d", 128)]
    [InlineData("clean -fxX", 128)]
    [InlineData("-c clean.requireForce=false clean", 0)]
    public void It_needs_force_and_one_scope(string command, int exitCode)
    {
        using var twins = Project.Twins().Both(repo => repo.Write("new", ""));

        twins.Run(command.Split(' ')).AssertExit(exitCode);
    }

    [Theory]
    [InlineData("-fd :!notes/today", "notes/today", "notes/old/a.txt")]
    [InlineData("-fX out.o/a", "out.o/b", "out.o/a")]
    public void A_file_that_the_pathspec_leaves_out_does_not_go_with_its_folder(
        string options, string kept, string removed)
    {
        using var repo =
            Small().Write("notes/today", "").Write("notes/old/a.txt", "").Write("out.o/a", "").Write("out.o/b", "");

        repo.PCheckout(["clean", .. options.Split(' ')]).AssertSuccess();

        Assert.Equal((true, false), (repo.Exists(kept), repo.Exists(removed)));
    }

    [Fact]
    public void A_repository_whose_HEAD_is_damaged_still_takes_force_twice()
    {
        using var repo = Small().Setup("init", "-q", "--template=", "other").Write("other/.git/HEAD", "garbage");

        repo.PCheckout("clean", "-fd").AssertSuccess();
        Assert.True(repo.Exists("other/.git/objects"));

        repo.PCheckout("clean", "-ffd").AssertSuccess();
        Assert.False(repo.Exists("other"));
    }

    [Fact]
    public void A_link_is_removed_and_not_what_it_leads_to()
    {
        Needs.Unix();
        using var repo =
            Small().Write("../outside/file", "mine").Link("link", "../outside").Link("new/link", "../../outside");

        repo.PCheckout("clean", "-fd").AssertSuccess();

        repo.AssertClean();
        Assert.Equal("mine", repo.Read("../outside/file"));
    }

    [Theory]
    [InlineData("core.ignoreCase", "Src/Main.c")]
    [InlineData("core.precomposeUnicode", "cafe\u0301")]
    public void A_tracked_file_that_the_disk_spells_otherwise_stays(string setting, string spelling)
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Runs only on Linux.");
        using var repo = Small().Config(setting, "true").Write("Src/new", "");
        RunResult.Of("ln", repo.Root, ["caf\u00e9", spelling]).AssertSuccess();

        repo.PCheckout("clean", "-fd").AssertSuccess();

        Assert.Equal((true, false), (repo.Exists(spelling), repo.Exists("Src/new")));
    }

    [Fact]
    public void A_held_file_is_waited_for_and_if_it_stays_is_named_while_the_rest_goes()
    {
        using var repo = Small()
            .Config("pcheckout.lockTimeout", "20")
            .Write("new/held", "")
            .Write("new/brief", "")
            .Write("other", "");
        int tries = 0;
        var holding = WatchedWorkTree.With((verb, path) =>
        {
            if (verb == "remove" && (path.ToText() == "new/held" || (path.ToText() == "new/brief" && ++tries == 1)))
            {
                throw new FileSystemException(FileError.Locked, verb, path, FileErrors.LockedCause);
            }
        });

        var result = repo.PCheckout(holding, "clean", "-fd").AssertExit(1, "failed to remove new/held");

        Assert.Equal("Removing new/brief\nRemoving other\n", result.Output);
    }

    private static TestRepo Small() =>
        TestRepo.Create()
            .Commit("main", (".gitignore", "*.o\n"), ("src/main.c", ""), ("caf\u00e9", ""))
            .Checkout("main");

    private static void Litter(TestRepo repo) => repo
        .Write("caf\u00e9.txt", "")
        .Write("src/lib.o", "")
        .Write("src/deep/a.txt", "")
        .Write("notes/today", "")
        .Write("notes/old/a.txt", "")
        .Write("mixed/a.o", "")
        .Write("mixed/b", "")
        .Write("objects/a.o", "")
        .Write("out.o/a", "")
        .Write("empty/x", "")
        .Delete("empty/x")
        .Setup("init", "-q", "--template=", "other")
        .Setup("init", "-q", "--template=", "vendor/inner")
        .Write("vendor/file", "");
}
