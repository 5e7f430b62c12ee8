namespace ParallelCheckout.Tests.Sparse;

/// <summary>A repository on main, with a branch that changes files inside and outside the folder "in".</summary>
public sealed class SparseFixture : IDisposable
{
    private static readonly TestFile[] Common =
    [
        (".gitignore", "*.o\n"),
        ("top", "1"),
        ("in/same", "1"),
        ("in/deep/same", "1"),
        ("in.txt", "1"),
        ("out/same", "1"),
        ("out/deep/er/same.md", "1"),
        ("out/deep/same", "1"),
        ("out/.gitignore", "*.tmp\n"),
        ("odd [é]*/f", "1"),
        TestFile.Submodule("modules/one", new string('1', 40)),
    ];

    private readonly TestRepo repo = TestRepo.Create().Commits([
        ("main", [.. Common, ("in/changed", "1"), ("in/removed", "1"), ("out/changed", "1"), ("out/removed", "1")]),
        ("topic",
         [
             .. Common,
             ("in/changed", "2"),
             ("in/added", "2"),
             ("out/changed", "2"),
             ("out/added", "2"),
             ("new/added", "2")
         ])]);

    public void Dispose() => repo.Dispose();

    internal TwinRepos Twins(params string[] sparseArguments)
    {
        Needs.Unix();
        Needs.GitVersion(2, 39);
        return TwinRepos.CopyOf(repo).Both(twin =>
        {
            if (sparseArguments.Length > 0)
            {
                twin.Setup(["sparse-checkout", "set", .. sparseArguments]);
            }

            twin.Checkout("main");
        });
    }

    /// <summary>
    /// Runs a command through both programs; files, index, HEAD, rules, settings and output must agree.
    /// </summary>
    internal static RunResult Compare(TwinRepos twins, params string[] arguments)
    {
        var result = twins.Run(SnapshotParts.Checkout, arguments);
        Assert.Equal(Settings(twins.Reference), Settings(twins.Subject));
        return result;
    }

    internal static string Settings(TestRepo twin)
    {
        string file = twin.PathOf(twin.GitText("rev-parse", "--git-path", "info/sparse-checkout"));
        var config = twin.GitText("config", "--list", "--show-scope").Split('\n').Order(StringComparer.Ordinal);
        return string.Join('\n', config.Append(File.Exists(file) ? File.ReadAllText(file) : "no file"));
    }
}
