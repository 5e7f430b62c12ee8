using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.Windows;

/// <summary>Names that Git for Windows can neither stash nor clean.</summary>
public sealed class GitForWindowsStashTests
{
    [Fact]
    public void A_file_named_nul_and_a_long_path_are_stashed_restored_and_cleaned_beside_skipped_names()
    {
        GitForWindows.Require();
        using var clone = TestRepo.Empty();
        clone.Program(JudgedOrigin.CloneArguments(JudgedOrigin.Refused)).AssertSuccess();
        GitPath[] untracked = [GitPath.From("drv/nul"), GitPath.From($"{JudgedOrigin.LongPath}.new")];
        using (var files = WorkTrees.Open(clone.Root))
        {
            foreach (var path in untracked)
            {
                using var file = files.CreateFile(path, executable: false);
                file.Write("output"u8);
                file.Commit();
            }
        }

        clone.Write("drv/main.c", "mine\r\n").Program("stash", "-u").AssertSuccess();
        Assert.Equal(0, Present());
        Assert.Equal("drv/main.c", clone.GitText("diff-tree", "-r", "--name-only", "HEAD", "stash"));

        clone.Program("stash", "pop").AssertSuccess();
        Assert.Equal((2, "mine\r\n"), (Present(), clone.Read("drv/main.c")));

        clone.Program("clean", "-f").AssertSuccess();
        Assert.Equal(0, Present());
        JudgedOrigin.AssertGitCanGoOn(clone);

        int Present()
        {
            using var files = WorkTrees.Open(clone.Root);
            return untracked.Count(path => files.Stat(path) is { Kind: FileKind.File, Length: 6 });
        }
    }
}
