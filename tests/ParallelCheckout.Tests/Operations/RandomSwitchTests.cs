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
        Assert.True(failures.Count == 0, $"{failures.Count} cases differ.\n\n{string.Join("\n\n", failures.Take(60))}");
    }

    private static int Setting(string name, int fallback) =>
        Environment.GetEnvironmentVariable(name) is { } text ? int.Parse(text, CultureInfo.InvariantCulture) : fallback;

    // False for the one difference that is allowed: git destroyed the user's work, and pcheckout refused.
    private static bool Agree(TestRepo store, int seed, RandomSwitch item)
    {
        using var twins = new TwinRepos(Borrowing(store, seed), Borrowing(store, seed)).Both(item.Apply);
        string[] command = item.Command.Split(' ');
        string files = twins.Subject.Snapshot(SnapshotParts.Files);
        string before = Untouched(twins.Subject);

        var expected = twins.Reference.Git(command);
        var actual = twins.Subject.PCheckout(command);

        string context = $"{expected}{actual}before:\n{files}";
        if (actual.ExitCode != 0)
        {
            Snapshots.AssertEqual(before, Untouched(twins.Subject), $"A refusal must change nothing.\n{context}");
            Assert.False(actual.Error.Contains("PCHECKOUT_TRACE", StringComparison.Ordinal), context);
            Assert.True(expected.ExitCode != 0 || GitLostWork(twins, item), context);
            return expected.ExitCode != 0;
        }

        Assert.True(expected.ExitCode == 0, context);
        Snapshots.AssertEqual(State(twins.Reference), State(twins.Subject), context);
        return true;
    }

    // The subject still shows the state from before. A command that discards may lose anything but a nested repository.
    private static bool GitLostWork(TwinRepos twins, RandomSwitch item)
    {
        string[] lostFiles = [.. UserFiles(twins.Subject).Except(UserFiles(twins.Reference))];
        string[] staged = twins.Subject.GitText("diff-index", "--cached", "--name-only", "--diff-filter=A", "HEAD").Split('\n', StringSplitOptions.RemoveEmptyEntries);
        return item.Discards
            ? lostFiles.Any(path => path.Contains("/.git/", StringComparison.Ordinal))
            : lostFiles.Length > 0 || staged.Except(twins.Reference.GitText("ls-files").Split('\n')).Any();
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

    private static string Head(TestRepo repo) => $"{repo.Read(".git/HEAD")}main {repo.Read(".git/refs/heads/main")}";

    private static string State(TestRepo repo) => repo.Snapshot(SnapshotParts.Files | SnapshotParts.Index) + Head(repo);

    private static string Untouched(TestRepo repo) =>
        $"{repo.Snapshot(SnapshotParts.Files)}{Head(repo)}{Convert.ToHexString(repo.ReadBytes(".git/index"))}\nlocked: {repo.Exists(".git/index.lock")}";

    private static IEnumerable<string> UserFiles(TestRepo repo) =>
        Directory.EnumerateFiles(repo.Root, "*", new EnumerationOptions { RecurseSubdirectories = true, AttributesToSkip = FileAttributes.ReparsePoint })
            .Select(file => Path.GetRelativePath(repo.Root, file))
            .Where(path => !path.StartsWith(".git/", StringComparison.Ordinal) && repo.Read(path).StartsWith(RandomSwitch.UserText, StringComparison.Ordinal));
}
