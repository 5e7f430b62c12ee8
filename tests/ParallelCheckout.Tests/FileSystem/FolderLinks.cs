namespace ParallelCheckout.Tests.FileSystem;

internal static class FolderLinks
{
    /// <summary>A symlink, or on Windows a junction, which needs no privilege.</summary>
    public static void Create(TestRepo repo, string path, string targetFromRoot)
    {
        if (!OperatingSystem.IsWindows())
        {
            repo.Link(path, repo.PathOf(targetFromRoot));
            return;
        }

        Wine.SkipInside("junctions");
        RunResult.Of("cmd", repo.Root, ["/c", "mklink", "/J", repo.PathOf(path), repo.PathOf(targetFromRoot)])
            .AssertSuccess();
    }
}
