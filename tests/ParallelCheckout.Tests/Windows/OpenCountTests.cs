namespace ParallelCheckout.Tests.Windows;

/// <summary>On Windows each open passes every file-system filter, which takes much of a command's time.</summary>
public sealed class OpenCountTests(Wine wine)
{
    private const int Files = 1200, FilesInFolder = 25;

    [Fact]
    public void A_checkout_opens_each_file_once_and_a_switch_lists_folders_to_find_local_changes()
    {
        using var repo = Project().Config("core.filemode", "false").Config("core.symlinks", "false");

        Assert.InRange(wine.CountOpens(repo, "checkout", "-q", "-f", "main"), Files, Files * 5 / 4);
        repo.Setup("branch", "same");
        Assert.InRange(wine.CountOpens(repo, "switch", "same"), 1, Files / 5);
        Assert.Equal("", repo.GitText("status", "--porcelain"));

        repo.Write(PathOf(7), "mine").Delete(PathOf(500));
        string carried = wine.PCheckout(repo, "switch", "main").AssertSuccess().Output;
        Assert.Equal($"M\t{PathOf(7)}\nD\t{PathOf(500)}\n", carried);
    }

    private static string PathOf(int file) => $"top{file / 100}/in{file / FilesInFolder}/{file}.txt";

    private static TestRepo Project() => TestRepo.Create()
        .Commit("main", [.. Enumerable.Range(0, Files).Select(file => (TestFile)(PathOf(file), $"{file}\n"))]);
}
