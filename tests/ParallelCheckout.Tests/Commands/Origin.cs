namespace ParallelCheckout.Tests.Commands;

/// <summary>A repository to clone, which no test changes.</summary>
public sealed class Origin : IDisposable
{
    internal TestRepo Repo { get; } = TestRepo.Create()
        .Commits(
            [
                ("main", [("a.txt", "0\n")]),
                ("main", [("a.txt", "1\n"), ("dir/b.txt", "b\n")]),
                ("topic", [("a.txt", "2\n"), ("new/c.txt", "c\n")])
            ])
        .Setup("tag", "-a", "-m", "first", "v1", "main~")
        .Config("uploadpack.allowFilter", "true")
        .Config("uploadpack.allowAnySHA1InWant", "true");

    internal string Url => Repo.Url;

    public void Dispose() => Repo.Dispose();

    /// <summary>The environment of a machine that has no git.</summary>
    internal static Dictionary<string, string?> NoGit() => new()
    {
        ["PATH"] = "",
        ["DOTNET_ROOT"] = Path.GetFullPath(
            "../../..", System.Runtime.InteropServices.RuntimeEnvironment.GetRuntimeDirectory()),
    };

    /// <summary>Sorted, since the order in which a clone writes them varies with git's version.</summary>
    internal static IEnumerable<string> Settings(TestRepo repo) =>
        repo.GitText("config", "--local", "-l").Split('\n').Order(StringComparer.Ordinal);

    internal TwinRepos Clones(params string[] options) =>
        new TwinRepos(TestRepo.Empty(), TestRepo.Empty())
            .Both(repo => repo.Setup(["clone", "-q", .. options, Url, "."]));
}
