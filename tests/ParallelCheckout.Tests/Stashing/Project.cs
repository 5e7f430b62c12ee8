namespace ParallelCheckout.Tests.Stashing;

/// <summary>A small repository on main. Topic adds a first line to "top" and "src/deep/lib".</summary>
internal static class Project
{
    public const string Lines = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";

    private static readonly Lazy<TestRepo> Original = new(() => TestRepo.Create()
        .Commits(
        [
            ("main", [(".gitignore", "*.o\n"), ("top", Lines), ("src/deep/lib", Lines), ("src/gone", "gone\n")]),
            ("topic",
             [
                 (".gitignore", "*.o\n"),
                 ("top", $"0\n{Lines}"),
                 ("src/deep/lib", $"0\n{Lines}"),
                 ("src/gone", "gone\n")
             ]),
        ])
        .Checkout("main"));

    public static TestRepo Copy() => Original.Value.Copy();

    public static TwinRepos Twins()
    {
        Needs.GitVersion(2, 56);
        return TwinRepos.CopyOf(Original.Value);
    }

    /// <summary>A change of each kind: staged, unstaged, new, deleted, untracked and ignored.</summary>
    public static void Work(TestRepo repo) => repo
        .Write("top", $"{Lines}staged\n").Write("src/new", "new\n").Setup("add", ".")
        .Write("top", $"{Lines}staged\nmore\n").Write("src/deep/lib", $"{Lines}mine\n").Delete("src/gone")
        .Write("notes/today", "untracked\n").Write("src/lib.o", "built\n");
}
