namespace ParallelCheckout.Tests.Manual;

/// <summary>
/// The project that the manual's examples speak of: a remote, and a clone that is one commit behind it.
/// </summary>
public sealed class ExampleProject : IDisposable
{
    private static readonly TestFile[] First =
    [
        ("App.cs", "// TODO: open\nstatic int end\r\n"),
        ("docs/guide.md", "old\n"),
        ("src/lib.c", "extern int close;\n"),
        TestFile.Link("latest", "App.cs"),
    ];

    private static readonly TestFile[] Second = [.. First, ("docs/news.md", "news\n")];

    private readonly TestRepo remote, clone;

    public ExampleProject()
    {
        remote = TestRepo.Create().Config("uploadpack.allowFilter", "true").Commits(
        [
            ("main", First),
            ("main", Second),
            ("topic", [.. Second, ("topic.txt", "")]),
            ("awkward", [.. Second, ("conf/aux.ini", "")]),
        ]);
        remote.Setup("tag", "v1.0", "main~").Setup("tag", "v6.1", "main~").Setup("tag", "v6.12", "main");
        clone = TestRepo.Empty().Setup("clone", "-q", "--template=", remote.Root, ".");
        remote.Commit("main", [.. Second, ("src/new.c", "")]);
    }

    public void Dispose()
    {
        clone.Dispose();
        remote.Dispose();
    }

    /// <summary>
    /// Runs a script in a copy of the clone, with the built program on PATH, up to the first command that fails.
    /// </summary>
    internal RunResult Run(IEnumerable<string> lines)
    {
        using var repo = clone.Copy();
        repo.Write("../gitconfig", $"""
            [include]
                path = ~/.gitconfig
            [url "file://{remote.Root}"]
                insteadOf = https://example.com/project.git
                insteadOf = git@example.com:big.git
            """);
        return RunResult.Of(
            "sh", repo.Root, ["-exc", string.Join('\n', lines)], environment: new Dictionary<string, string?>
            {
                ["PATH"] = $"{AppContext.BaseDirectory}:{Environment.GetEnvironmentVariable("PATH")}",
                ["GIT_CONFIG_GLOBAL"] = repo.PathOf("../gitconfig"),

                // A URL that is not mapped above fails, and reaches no network.
                ["GIT_ALLOW_PROTOCOL"] = "file",
            });
    }
}
