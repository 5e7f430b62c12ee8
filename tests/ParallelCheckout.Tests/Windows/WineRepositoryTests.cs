using ParallelCheckout.Tests.Commands;

namespace ParallelCheckout.Tests.Windows;

/// <summary>Repositories made by the win-x64 build, which under Wine has only LibGit2Sharp to make them with.</summary>
public sealed class WineRepositoryTests(Wine wine, Superproject project) : IClassFixture<Superproject>
{
    [Fact]
    public void A_clone_with_submodules_can_be_switched_pulled_and_given_a_worktree()
    {
        using var folder = TestRepo.Empty();
        using var twins = project.Twins();
        var clone = folder.At("c");

        wine.PCheckout(
            folder,
            "-c",
            "protocol.file.allow=always",
            "clone",
            "--recurse-submodules",
            Wine.WindowsPath(project.Top.Root),
            "c")
            .AssertSuccess();
        Snapshots.AssertEqual(Superproject.State(twins.Reference), Superproject.State(clone));

        wine.PCheckout(clone, "pull", "--ff-only", "--recurse-submodules", "origin", "topic").AssertSuccess();
        Assert.Equal("2\n", clone.Read("ext/lib/in/i.txt"));
        clone.AssertClean();

        wine.PCheckout(clone, "worktree", "add", "--relative-paths", "../linked", "vendored").AssertSuccess();
        Assert.Equal("4\n", folder.Read("linked/t.txt"));
    }
}
