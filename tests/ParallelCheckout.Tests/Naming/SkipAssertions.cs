using System.Text.Json;

namespace ParallelCheckout.Tests.Naming;

internal static class SkipAssertions
{
    /// <summary>A repository in this folder whose commits are still to be checked out.</summary>
    public static TestRepo Init(this TestRepo folder) => folder.Setup("init", "-q", "--template=", "-b", "unborn");

    /// <summary>The index holds all of HEAD, exactly these entries are marked, and git sees no change.</summary>
    public static void AssertSkips(this TestRepo repo, params string[] paths)
    {
        Assert.Equal(paths, repo.Marked());
        repo.AssertClean();
    }

    public static IEnumerable<string> Marked(this TestRepo repo) =>
        repo.Git("ls-files", "-t", "-z")
            .Output.Split('\0')
            .Where(line => line.StartsWith('S'))
            .Select(line => line[2..]);

    /// <summary>What is on disk outside .git, as the folders list it, with a slash after each folder.</summary>
    public static string[] Listing(this TestRepo repo) =>
    [
        .. new DirectoryInfo(repo.Root).EnumerateFileSystemInfos("*", SearchOption.AllDirectories)
            .Select(item => Path.GetRelativePath(repo.Root, item.FullName).Replace(Path.DirectorySeparatorChar, '/')
                + (item is DirectoryInfo ? "/" : ""))
            .Where(path => path != ".git" && !path.StartsWith(".git/", StringComparison.Ordinal))
            .Order(StringComparer.Ordinal),
    ];

    /// <summary>"path reason" for each element of an array in a JSON report.</summary>
    public static string[] Reasons(this RunResult result, string array = "skipped") =>
        [
            .. JsonElement.Parse(result.OutputBytes)
                .GetProperty(array)
                .EnumerateArray()
                .Select(item => $"{item.GetProperty("path")} {item.GetProperty("reason")}")
        ];
}
