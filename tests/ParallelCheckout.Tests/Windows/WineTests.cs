using ParallelCheckout.Tests.FileSystem;

namespace ParallelCheckout.Tests.Windows;

/// <summary>The win-x64 build at work under Wine, where it finds no git. Linux git judges the result.</summary>
public sealed class WineTests(Wine wine)
{
    [Fact]
    public void The_Windows_layer_keeps_the_work_tree_contract()
    {
        var result = wine.RunTests(nameof(WindowsWorkTreeTests)).AssertSuccess();

        Assert.Matches(@"Total: [3-9]\d, Errors: 0, Failed: 0, Skipped: 1?\d,", result.Output);
    }

    [Fact]
    public void Our_own_files_wait_for_a_program_that_holds_them() => Assert.Matches(
        @"Total: [1-9]\d*, Errors: 0, Failed: 0, Skipped: 1,",
        wine.RunTests(nameof(WindowsOwnFilesTests)).AssertSuccess().Output);

    [Fact]
    public void A_real_tree_is_checked_out_and_switched_as_git_does_it()
    {
        TestFile[] main = [.. OwnSources(), .. Awkward()];
        TestFile[] topic =
        [
            .. main.Where((file, i) => i % 5 != 0 && file.Path != "empty")
                .Select((file, i) => i % 3 == 0 && file.Path.EndsWith(".cs", StringComparison.Ordinal)
                    ? (file.Path, [.. file.Content, .. "// changed\n"u8])
                    : file),
            ("empty/now a folder", "x\n")
        ];
        using var twins = TwinRepos.Create(
            repo => AsOnWindows(repo.Commits([("main", main), ("topic", topic)])).Config("core.autocrlf", "true"));

        foreach (string branch in new[] { "main", "topic", "main" })
        {
            twins.Reference.Setup("checkout", "-q", branch);
            Assert.Equal("", wine.PCheckout(twins.Subject, "checkout", "-q", branch).AssertSuccess().Error);

            twins.AssertSame(SnapshotParts.Checkout);
        }

        twins.Subject.AssertClean();
    }

    [Fact]
    public void A_local_edit_stops_a_switch_and_a_read_only_file_does_not()
    {
        using var repo = AsOnWindows(TestRepo.Create());
        LockedFileTests.ThreeFiles(repo);
        new FileInfo(repo.PathOf("a.txt")).IsReadOnly = true;
        repo.Write("z.txt", "my!");

        wine.PCheckout(repo, "switch", "topic").AssertExit(1, "z.txt");
        wine.PCheckout(repo.Write("z.txt", "old"), "switch", "topic").AssertSuccess();

        Assert.Equal("new", repo.Read("a.txt"));
        repo.AssertClean();
    }

    [Fact]
    public void A_long_path_is_written_and_removed()
    {
        string path = string.Join('/', Enumerable.Repeat(new string('d', 74), 4)) + ".txt";
        using var repo = AsOnWindows(TestRepo.Create())
            .Commit("main", ("a", ""), (path, "far"))
            .Commit("topic", ("a", ""));

        wine.PCheckout(repo, "checkout", "main").AssertExit(0, "core.longpaths");
        Assert.Equal("far", repo.Read(path));
        wine.PCheckout(repo, "switch", "topic").AssertSuccess();

        Assert.False(repo.Exists(new string('d', 74)));
        repo.AssertClean();
    }

    [Fact]
    public void Of_colliding_names_the_last_is_written_and_a_stream_name_is_skipped()
    {
        using var repo = AsOnWindows(TestRepo.Create())
            .Commit(
                "main",
                ("Lib/Util.h", "upper"),
                ("Lib/only.h", "only"),
                ("lib/util.h", "lower"),
                ("conf/aux.ini", ""),
                ("10:30.txt", ""));

        wine.PCheckout(repo, "checkout", "main").AssertExit(0, "Lib/Util.h", "conf/aux.ini", "10:30.txt");

        string folder = Assert.Single(
            Directory.GetFileSystemEntries(repo.Root), path => Path.GetFileName(path) != ".git");
        Assert.Equal(["lower", "only"], Directory.GetFiles(folder).Select(File.ReadAllText).Order());
        Assert.Equal(
            "S 10:30.txt\nS Lib/Util.h\nH Lib/only.h\nS conf/aux.ini\nH lib/util.h", repo.GitText("ls-files", "-t"));
        Assert.Equal(repo.Id("main^{tree}"), repo.GitText("write-tree"));
    }

    [Fact]
    public void A_file_that_another_process_holds_is_named_and_resume_finishes()
    {
        using var repo = AsOnWindows(TestRepo.Create())
            .Commit("main", ("m.bin", new string('m', 300_000)))
            .Commit("topic", ("m.bin", "new"))
            .Checkout("main");

        // The shell keeps the file open, and lets nobody delete it, for as long as its output is not read.
        using var holder = wine.Start(repo.Root, "cmd", "/c", "type", "m.bin");
        Assert.Equal('m', holder.StandardOutput.BaseStream.ReadByte());

        wine.PCheckout(repo, "-c", "pcheckout.lockTimeout=50", "switch", "topic")
            .AssertExit(1, "'m.bin'", "another program", "pcheckout resume");
        RunResult.Of(holder);
        wine.PCheckout(repo, "resume").AssertSuccess();

        Assert.Equal(("new", "topic"), (repo.Read("m.bin"), repo.GitText("branch", "--show-current")));
        repo.AssertClean();
    }

    [Fact]
    public void A_repository_from_Linux_keeps_its_modes_and_gets_plain_files_for_links()
    {
        using var repo = TestRepo.Create().Config("core.filemode", "true").Config("core.symlinks", "true")
            .Commit("main", TestFile.Executable("run.sh", "old"))
            .Commit("topic", TestFile.Executable("run.sh", "new"), TestFile.Link("latest", "run.sh"))
            .Checkout("main");

        wine.PCheckout(repo, "switch", "topic").AssertExit(0, "core.filemode", "core.symlinks");
        wine.PCheckout(repo, "doctor", "--fix").AssertSuccess();

        Assert.Equal((repo.Id("topic^{tree}"), "run.sh"), (repo.GitText("write-tree"), repo.Read("latest")));
        repo.AssertClean();
    }

    [Fact]
    public void A_clone_needs_no_git()
    {
        using var origin = TestRepo.Create().Commit("main", Awkward());

        wine.PCheckout(origin.At(".."), "clone", Wine.WindowsPath(origin.Root), "copy").AssertSuccess();

        var copy = origin.At("../copy");
        Assert.Equal([origin.Id("main"), origin.Id("main")], [copy.Id("HEAD"), copy.Id("origin/main")]);
        copy.Setup("fsck").AssertClean();
    }

    private static TestRepo AsOnWindows(TestRepo repo) =>
        repo.Config("core.filemode", "false").Config("core.symlinks", "false");

    private static IEnumerable<TestFile> OwnSources() =>
        Directory.EnumerateFiles(Path.Combine(Wine.SourceFolder, "src"), "*.cs*", SearchOption.AllDirectories)
            .Select(file => Path.GetRelativePath(Wine.SourceFolder, file))
            .Where(path => !path.Split('/').Any(name => name is "bin" or "obj"))
            .Order(StringComparer.Ordinal)
            .Select(path => (TestFile)(path, File.ReadAllBytes(Path.Combine(Wine.SourceFolder, path))));

    private static TestFile[] Awkward()
    {
        byte[] noise = new byte[3 << 20];
        new Random(1).NextBytes(noise);
        return
        [
            ("empty", ""),
            ("noise.bin", noise),
            (" leading space/it's #1 [a] %PATH%.txt", "a\nb\n"),
            ("名前/😀.txt", "text\n"),
            ("caf\u00e9.txt", "composed"),
            ("cafe\u0301.txt", "decomposed"),
            (".hidden/.too", "x"),
            ("auxiliary.txt", "x"),
            (string.Join('/', Enumerable.Repeat("d", 30)), "deep\n"),
            TestFile.Link("link", "名前/😀.txt"), TestFile.Submodule("module", new string('1', 40)),
        ];
    }
}
