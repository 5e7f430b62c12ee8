using System.Globalization;

namespace ParallelCheckout.Tests.Support;

/// <summary>Cheap twins for many random cases, each with the branches main, start and topic. "i" is ignored.</summary>
internal static class RandomCases
{
    private const int CasesPerPack = 100;

    /// <summary>In batches. PCHECKOUT_CASES sets how many there are, and PCHECKOUT_SEED the first.</summary>
    public static IEnumerable<int[]> Seeds(int usualCount) =>
        Enumerable.Range(Setting("PCHECKOUT_SEED", 1), Setting("PCHECKOUT_CASES", usualCount)).Chunk(CasesPerPack);

    public static TestRepo Store(IEnumerable<(int Seed, TestFile[] Main, TestFile[] Topic)> cases) =>
        TestRepo.Create().Commits(cases.SelectMany(item => new (string, IEnumerable<TestFile>)[]
        {
            ($"{item.Seed}/main", item.Main),
            ($"{item.Seed}/topic", item.Topic),
        }));

    public static TwinRepos Twins(TestRepo store, int seed) => new(Borrowing(store, seed), Borrowing(store, seed));

    private static int Setting(string name, int fallback) =>
        Environment.GetEnvironmentVariable(name) is { } text ? int.Parse(text, CultureInfo.InvariantCulture) : fallback;

    // Written by hand and sharing one pack, since each git process costs more than the rest of a case.
    private static TestRepo Borrowing(TestRepo store, int seed) => TestRepo.Empty()
        .Write(".git/HEAD", "ref: refs/heads/main\n")
        .Write(".git/config", "[core]\nrepositoryformatversion = 0\nbare = false\n")
        .Write(".git/info/exclude", "i\n")
        .Write(".git/objects/info/alternates", $"{store.PathOf(".git/objects")}\n")
        .Write(".git/refs/heads/main", store.Read($".git/refs/heads/{seed}/main"))
        .Write(".git/refs/heads/start", store.Read($".git/refs/heads/{seed}/main"))
        .Write(".git/refs/heads/topic", store.Read($".git/refs/heads/{seed}/topic"))
        .Setup("read-tree", "-u", "--reset", "main");
}
