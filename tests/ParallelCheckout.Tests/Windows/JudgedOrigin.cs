namespace ParallelCheckout.Tests.Windows;

/// <summary>
/// A history with line endings, a long path, a link and foreign names: "topic" is ahead of "main", and "side" and
/// "clash" leave it. Of the two, only "clash" conflicts with "topic".
/// </summary>
internal static class JudgedOrigin
{
    public static readonly string LongPath = string.Join('/', Enumerable.Repeat(new string('d', 74), 4)) + ".txt";

    private static readonly Lazy<TestRepo> LazyPlain = new(() => Create());

    private static readonly Lazy<TestRepo> LazyRefused = new(() => Create(
        ("drv/aux.c", "device\n"),
        ("10:30.txt", "time\n"),
        ("Lib/Util.h", "upper\n"),
        ("lib/util.h", "lower\n")));

    public static TestRepo Plain => LazyPlain.Value;

    /// <summary>Every commit also has names that Git for Windows refuses, and two that collide.</summary>
    public static TestRepo Refused => LazyRefused.Value;

    public static string[] CloneArguments(TestRepo origin) =>
        ["clone", "-q", .. GitForWindows.InstallerDefaults, "-c", "core.longpaths=true", origin.Url, "."];

    /// <summary>Runs the real program, which must do the work itself.</summary>
    public static RunResult Program(this TestRepo repo, params string[] arguments) =>
        repo.PCheckoutProcess([], ["-c", "pcheckout.handOver=false", .. arguments]);

    /// <summary>A staged change, one that is not staged, and a new file. None is in the way of "topic".</summary>
    public static void MakeChanges(TestRepo repo) => repo
        .Write("global.json", "[]\r\n")
        .Setup("add", "global.json")
        .Write("drv/main.c", "changed\r\n")
        .Write("drv/new.c", "new\r\n");

    /// <summary>Demands that git can commit an edit here, and that the commit holds nothing else.</summary>
    public static void AssertGitCanGoOn(TestRepo repo)
    {
        repo.Write("drv/main.c", "edited\r\n").Setup("commit", "-qam", "Edit");

        Assert.Equal("M\tdrv/main.c", repo.GitText("diff-tree", "-r", "--name-status", "HEAD^", "HEAD"));
        repo.AssertClean();
    }

    private static TestRepo Create(params TestFile[] extra)
    {
        TestFile[] common =
        [
            (".gitattributes", "*.sh eol=lf\n"), TestFile.Executable("run.sh", "echo\n"), ("empty", ""),
            ("image.bin", "\0\n\r\n"), ("名前/😀 caf\u00e9.txt", "text\n"), ("drv/main.c", "main\n"),
            ("global.json", "{}\n"), .. extra,
        ];
        TestFile[] main =
            [("README", "one\ntwo\n"), (LongPath, "far\n"), TestFile.Link("latest", "README"), ("swap", "file\n")];
        TestFile[] topic =
        [
            ("README", "one\ntopic\n"),
            (LongPath, "further\n"),
            TestFile.Link("latest", "drv/main.c"),
            ("swap/now", "folder\n"),
        ];
        return TestRepo.Create()
            .Commits([("main", [.. common, .. main]), ("topic", [.. common, .. topic])])
            .Setup("branch", "side", "main")
            .Setup("branch", "clash", "main")
            .Commits(
            [
                ("side", [.. common, .. main, ("drv/side.c", "side\n")]),
                ("clash", [.. common, ("README", "one\nclash\n"), .. main[1..]]),
            ]);
    }
}
