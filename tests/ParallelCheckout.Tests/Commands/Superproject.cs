namespace ParallelCheckout.Tests.Commands;

/// <summary>Three repositories side by side: "top" has "lib" as a submodule, which has "inner".</summary>
public sealed class Superproject : IDisposable
{
    private readonly TestRepo home = TestRepo.Empty();

    public Superproject()
    {
        var inner = Init("inner").Commits([("main", [("i.txt", "1\n")]), ("topic", [("i.txt", "2\n")])]);
        TestFile[] Holding(TestRepo repo, string branch, string name, string path) =>
            [
                (".gitmodules", Section(name, path, $"../{Path.GetFileName(repo.Root)}")),
                TestFile.Submodule(path, repo.Id(branch))
            ];
        Lib = Init("lib").Commits(
        [
            ("main", [("l.txt", "1\n"), ("same.txt", "same\n"), .. Holding(inner, "main", "inner", "in")]),
            ("topic", [("l.txt", "2\n"), ("same.txt", "same\n"), .. Holding(inner, "topic", "inner", "in")]),
        ]);
        Top = Init("top").Commits(
        [
            ("main", [("t.txt", "1\n"), .. Holding(Lib, "main", "libs/one", "ext/lib")]),
            ("topic", [("t.txt", "2\n"), .. Holding(Lib, "topic", "libs/one", "ext/lib")]),
            ("without", [("t.txt", "3\n")]),
            ("vendored", [("t.txt", "4\n"), ("ext/lib/l.txt", "copy\n"), ("ext/lib/in/i.txt", "copy\n")]),
        ]);
        Clone = Init("clone").Delete(".git").Setup("clone", "-q", "--recurse-submodules", "--template=", Top.Root, ".");
    }

    internal TestRepo Top { get; }

    internal TestRepo Lib { get; }

    internal TestRepo Clone { get; }

    public void Dispose() => home.Dispose();

    internal static string Section(string name, string path, string url) =>
        $"[submodule \"{name}\"]\n\tpath = {path}\n\turl = {url}\n";

    /// <summary>The files of all, and the index and HEAD of each that is checked out.</summary>
    internal static string State(TestRepo top) => top.Snapshot(SnapshotParts.Checkout) + string.Concat(
        new[] { "ext/lib", "ext/lib/in" }
            .Where(path => top.Exists($"{path}/.git"))
            .Select(
                path => top.Read($"{path}/.git") + top.At(path).Snapshot(SnapshotParts.Index | SnapshotParts.Head)));

    internal TwinRepos Twins() =>
        TwinRepos.CopyOf(Clone).Both(repo =>
            Array.ForEach(["ext/lib", "ext/lib/in"], path => repo.At(path).Setup("update-index", "-q", "--refresh")));

    private TestRepo Init(string name) => home.Setup("init", "-q", "--template=", name).At(name);
}
