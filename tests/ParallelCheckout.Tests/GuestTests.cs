using LibGit2Sharp;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.History;

namespace ParallelCheckout.Tests;

/// <summary>The library inside another program. These run alone, as they look at the whole process.</summary>
[CollectionDefinition(DisableParallelization = true)]
[Collection<GuestTests>]
public sealed class GuestTests
{
    [Fact]
    public void The_variables_of_the_hosts_repository_reach_neither_a_call_nor_its_hooks()
    {
        using var own = TestRepo.Create().Commit("main", ("own", "")).Checkout("main");
        using var repo = Create().Hook("post-checkout", "env | grep ^GIT_ >../seen; git ls-files >../listed");
        string before = own.Snapshot();
        var variables = new Dictionary<string, string>
        {
            ["GIT_DIR"] = own.PathOf(".git"),
            ["GIT_WORK_TREE"] = own.Root,
            ["GIT_COMMON_DIR"] = own.PathOf(".git"),
            ["GIT_INDEX_FILE"] = own.PathOf(".git/index"),
            ["GIT_OBJECT_DIRECTORY"] = own.PathOf(".git/objects"),
            ["GIT_ALTERNATE_OBJECT_DIRECTORIES"] = own.PathOf(".git/objects"),
            ["GIT_QUARANTINE_PATH"] = own.PathOf(".git/objects"),
            ["GIT_ATTR_SOURCE"] = "own",
        };

        try
        {
            variables.ToList().ForEach(pair => Environment.SetEnvironmentVariable(pair.Key, pair.Value));
            PCheckout.Checkout(repo.Root, "topic~0", cancellationToken: TestContext.Current.CancellationToken);
        }
        finally
        {
            variables.Keys.ToList().ForEach(name => Environment.SetEnvironmentVariable(name, null));
        }

        Assert.Equal(("2\n", "a\n", before), (repo.Read("a"), repo.Read("../listed"), own.Snapshot()));
        Assert.All(variables.Keys, name => Assert.DoesNotContain(name, repo.Read("../seen"), StringComparison.Ordinal));
    }

    [Fact]
    public void The_settings_of_libgit2_and_the_signals_stay_the_hosts()
    {
        using var repo = Create().Hook("post-checkout", "true");

        PCheckout.Checkout(repo.Root, "topic", cancellationToken: TestContext.Current.CancellationToken);
        var history = new LibGit2History(Repositories.Open(new Invocation { Directory = repo.Root }));

        Assert.Equal(repo.Id("main"), history.Resolve("topic~").ToString());
        Assert.True(GlobalSettings.GetOwnerValidation());
        Assert.DoesNotContain("submodulepathconfig", GlobalSettings.GetExtensions());
        if (OperatingSystem.IsLinux())
        {
            // .NET ignores SIGPIPE, which is number 13.
            string ignored = File.ReadLines("/proc/self/status").Single(line => line.Contains("SigIgn:"));
            Assert.Equal(1, (Convert.ToInt64(ignored[^16..], 16) >> 12) & 1);
        }
    }

    private static TestRepo Create() =>
        TestRepo.Create().Commits([("main", [("a", "1\n")]), ("topic", [("a", "2\n")])]).Checkout("main");
}
