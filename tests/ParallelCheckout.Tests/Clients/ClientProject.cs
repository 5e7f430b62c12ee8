namespace ParallelCheckout.Tests.Clients;

/// <summary>A remote and its clone, in whose copies a client works through git and through the shim.</summary>
public sealed class ClientProject : IDisposable
{
    private static readonly TestFile[] Base = [("a.txt", "one\n"), ("b.txt", "two\n")];

    private readonly Lazy<(TestRepo Remote, TestRepo Clone)> repos = new(Build);

    public void Dispose()
    {
        if (repos.IsValueCreated)
        {
            repos.Value.Clone.Dispose();
            repos.Value.Remote.Dispose();
        }
    }

    internal static string Driver(string name) =>
        Path.Combine(Wine.SourceFolder, "tests", "ParallelCheckout.Tests", "Clients", "Drivers", name);

    internal static string Node(string package)
    {
        string node = Needs.Program("node");
        Needs.That(
            Directory.Exists(Path.Combine(Environment.GetEnvironmentVariable("NODE_PATH") ?? "", package)),
            $"the npm package {package} in NODE_PATH");
        return node;
    }

    /// <summary>
    /// Has git run the script in both twins, then runs the client in each. Demands that the twins end alike, and that
    /// pcheckout itself served every command that it has.
    /// </summary>
    /// <returns>What the client printed with git, and with the shim.</returns>
    internal (string Expected, string Actual) Compare(string script, string client, params string[] arguments)
    {
        Needs.Unix();
        Needs.GitVersion(2, 45);
        using var twins = TwinRepos.CopyOf(repos.Value.Clone)
            .Both(repo => RunResult.Of("sh", repo.Root, ["-ec", script]).AssertSuccess());

        string expected = Run(twins.Reference, Needs.Program("git"), client, arguments);
        string actual = Run(twins.Subject, TestRepo.Executable, client, arguments);

        string[] trace = twins.Subject.Read("../trace").Split('\n');
        string[] ours = [.. trace.Where(line => line.Contains(": running ", StringComparison.Ordinal))];
        Assert.NotEmpty(ours);
        Assert.All(ours, line => Assert.DoesNotContain(
            trace, other => other.Contains($": handing {line.Split(' ')[3]}", StringComparison.Ordinal)));
        twins.AssertSame(SnapshotParts.Checkout);
        return (expected, actual);
    }

    private static string Run(TestRepo repo, string git, string client, string[] arguments)
    {
        repo.Write("../gitconfig", "[include]\npath = ~/.gitconfig\n[pcheckout]\nhandOver\n").Link("../bin/git", git);
        var environment = new Dictionary<string, string?>
        {
            ["CLIENT_GIT"] = repo.PathOf("../bin/git"),
            ["LOCAL_GIT_DIRECTORY"] = repo.PathOf(".."),
            ["GIT_EXEC_PATH"] = repo.GitText("--exec-path"),
            ["GIT_CONFIG_GLOBAL"] = repo.PathOf("../gitconfig"),
            ["GIT_ALLOW_PROTOCOL"] = "file",
            ["GIT_EDITOR"] = "true",
            ["GIT_CEILING_DIRECTORIES"] = repo.PathOf("../.."),
            ["PCHECKOUT_TRACE"] = repo.PathOf("../trace"),
        };
        return RunResult.Of(client, repo.Root, arguments, environment: environment).AssertSuccess().Output;
    }

    /// <summary>
    /// "ahead", "many", "clash", "beside" and "gone" all begin at main. "mine" clashes with "clash" and "gone".
    /// </summary>
    private static (TestRepo, TestRepo) Build()
    {
        var remote = TestRepo.Create().Commit("main", Base);
        (string Branch, IEnumerable<TestFile> Files)[] branches =
        [
            ("ahead", [.. Base, ("new.txt", "new\n")]),
            ("many", [.. Base, .. Enumerable.Range(0, 300).Select(i => (TestFile)($"many/{i}.txt", $"{i}\n"))]),
            ("clash", [("a.txt", "theirs\n"), Base[1]]),
            ("beside", [Base[0], ("b.txt", "changed\n")]),
            ("gone", [Base[1]]),
            ("mine", [("a.txt", "mine\n"), Base[1]]),
        ];
        Array.ForEach(branches, branch => remote.Setup("branch", branch.Branch, "main"));
        remote.Commits(branches).CommitTree("unrelated", remote.Id("ahead^{tree}"));
        return (remote, TestRepo.Empty().Setup("clone", "-q", "--template=", remote.Url, "."));
    }
}
