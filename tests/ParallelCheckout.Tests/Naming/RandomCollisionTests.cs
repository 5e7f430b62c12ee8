using CsCheck;

namespace ParallelCheckout.Tests.Naming;

public sealed class RandomCollisionTests(NtfsVolume ntfs)
{
    private const int Commits = 40;

    [Fact]
    public void On_NTFS_any_series_of_switches_ends_where_a_fresh_checkout_would()
    {
        var repo = ntfs.NewFolder();
        SwitchThrough(repo, seed: 1, arguments => repo.PCheckout(arguments), _ => repo.AssertClean());
    }

    [Fact]
    public void Where_listings_keep_case_each_file_also_has_its_own_spelling()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "The simulated volume needs a case-sensitive one below it.");
        using var repo = TestRepo.Empty();
        var volume = new AliasingVolume();
        SwitchThrough(repo, seed: 2, arguments => volume.PCheckout(repo, arguments), winners => Assert.Equal(
            winners.Select(Path.GetFileName).Order(StringComparer.Ordinal),
            repo.Listing().Where(path => !path.EndsWith('/')).Select(Path.GetFileName).Order(StringComparer.Ordinal)));
    }

    /// <summary>Each file holds its own path, so the disk shows who won.</summary>
    private static void SwitchThrough(TestRepo repo, uint seed, Func<string[], RunResult> run, Action<string[]> check)
    {
        string[][] trees =
        [
            .. Gen.OneOf("a", "A", "b", "B", "a", "A", "nul").Array[1, 3]
                .Select(names => string.Join('/', names)).Array[1, 9]
                .Array[Commits].Generate(new PCG(seed, seed), null, out _).Select(CollisionsTests.AsTree)];
        repo.Init().Commits(trees.Select((tree, i) => ($"c{i}", tree.Select(path => (TestFile)(path, path)))));
        for (int i = 0; i < Commits; i++)
        {
            var result = run(
                [
                    "checkout",
                    "--json",
                    "--name-rules=windows",
                    "--workers",
                    "4",
                    .. i % 3 == 2 ? ["-f"] : Array.Empty<string>(),
                    $"c{i}"
                ]);

            Assert.True(
                result.ExitCode == 0,
                $"From {string.Join(' ', trees[Math.Max(i - 1, 0)])} to {string.Join(' ', trees[i])}: {result}");
            string[] valid = [.. trees[i].Where(path => !path.Contains("nul", StringComparison.Ordinal))];
            string[] winners = [.. valid.Where(path => !CollisionsTests.Loses(path, valid))];
            Assert.Equal(trees[i].Except(winners), result.Reasons().Select(line => line.Split(' ')[0]));
            Assert.Equal(
                winners,
                repo.Listing().Where(path => !path.EndsWith('/')).Select(repo.Read).Order(StringComparer.Ordinal));
            check(winners);
        }
    }
}
