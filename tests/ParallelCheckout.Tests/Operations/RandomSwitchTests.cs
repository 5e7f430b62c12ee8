using System.Globalization;

namespace ParallelCheckout.Tests.Operations;

/// <summary>
/// Random trees and local state, through git and pcheckout. PCHECKOUT_CASES sets how many, and PCHECKOUT_SEED the first
/// seed; a failure names the seed that repeats it.
/// </summary>
public sealed class RandomSwitchTests
{
    private const int CasesPerPack = 100;

    [Fact]
    public void Git_and_pcheckout_agree_on_success_files_index_and_HEAD()
    {
        Needs.Unix();
        Needs.GitVersion(2, 50);
        var failures = new List<string>();
        int agreed = 0, protectedWork = 0;
        foreach (int[] seeds in Enumerable.Range(Setting("PCHECKOUT_SEED", 1), Setting("PCHECKOUT_CASES", 300)).Chunk(CasesPerPack))
        {
            var cases = seeds.Select(seed => (Seed: seed, Case: RandomSwitch.FromSeed(seed))).ToArray();
            using var store = TestRepo.Create().Commits(cases.SelectMany(item =>
                new (string, IEnumerable<TestFile>)[] { ($"{item.Seed}/main", item.Case.Old), ($"{item.Seed}/topic", item.Case.New) }));
            foreach (var (seed, item) in cases)
            {
                try
                {
                    _ = Agree(store, seed, item) ? agreed++ : protectedWork++;
                }
                catch (Xunit.Sdk.XunitException failure)
                {
                    failures.Add($"PCHECKOUT_SEED={seed}\n{item}\n{failure.Message}");
                }
            }
        }

        TestContext.Current.TestOutputHelper!.WriteLine($"{agreed} cases agreed; in {protectedWork} git lost work and pcheckout refused.");
        Assert.True(failures.Count == 0, $"{failures.Count} cases differ.\n\n{string.Join("\n\n", failures.Take(25))}");
    }

    private static int Setting(string name, int fallback) =>
        Environment.GetEnvironmentVariable(name) is { } text ? int.Parse(text, CultureInfo.InvariantCulture) : fallback;

    // False for the one difference that is allowed: git destroyed the user's work, and pcheckout refused.
    private static bool Agree(TestRepo store, int seed, RandomSwitch item)
    {
        using var twins = new TwinRepos(Borrowing(store, seed), Borrowing(store, seed)).Both(item.Apply);
        string[] command = item.Command.Split(' ');
        string before = State(twins.Subject);
        string[] work = UserWork(twins.Reference);

        var expected = twins.Reference.Git(command);
        var actual = twins.Subject.PCheckout(command);

        string context = $"{expected}{actual}before:\n{before}";
        if (actual.ExitCode != 0)
        {
            Snapshots.AssertEqual(before, State(twins.Subject), $"A refusal must change nothing.\n{context}");
            Assert.False(actual.Error.Contains("PCHECKOUT_TRACE", StringComparison.Ordinal), context);
            var lost = work.Except(UserWork(twins.Reference)).Where(line => !item.Discards || line.Contains("/.git/", StringComparison.Ordinal));
            Assert.True(expected.ExitCode != 0 || lost.Any(), context);
            return expected.ExitCode != 0;
        }

        Assert.True(expected.ExitCode == 0, context);
        Snapshots.AssertEqual(State(twins.Reference), State(twins.Subject), context);
        return true;
    }

    // Written by hand and sharing one pack, since each git process costs more than the rest of a case.
    private static TestRepo Borrowing(TestRepo store, int seed) => TestRepo.Empty()
        .Write(".git/HEAD", "ref: refs/heads/main\n")
        .Write(".git/config", "[core]\nrepositoryformatversion = 0\nbare = false\n")
        .Write(".git/info/exclude", "i\n")
        .Write(".git/objects/info/alternates", $"{store.PathOf(".git/objects")}\n")
        .Write(".git/refs/heads/main", store.Read($".git/refs/heads/{seed}/main"))
        .Write(".git/refs/heads/topic", store.Read($".git/refs/heads/{seed}/topic"))
        .Setup("read-tree", "-u", "--reset", "main");

    private static string State(TestRepo repo) =>
        $"{repo.Snapshot(SnapshotParts.Files | SnapshotParts.Index)}{repo.Read(".git/HEAD")}main {repo.Read(".git/refs/heads/main")}";

    private static string[] UserWork(TestRepo repo) =>
    [
        .. new DirectoryInfo(repo.Root).EnumerateFiles("*", new EnumerationOptions { RecurseSubdirectories = true, AttributesToSkip = FileAttributes.ReparsePoint })
            .Select(file => $"{Path.GetRelativePath(repo.Root, file.FullName)}")
            .Where(path => !path.StartsWith(".git/", StringComparison.Ordinal) && repo.Read(path).StartsWith(RandomSwitch.UserText, StringComparison.Ordinal)),
    ];
}
