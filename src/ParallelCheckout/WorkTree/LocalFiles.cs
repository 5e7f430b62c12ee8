using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;

namespace ParallelCheckout.WorkTree;

/// <summary>What is at a path on disk.</summary>
/// <param name="Status">Taken before the file was read, so that a later edit cannot match it.</param>
/// <param name="Item">What <c>git add</c> would stage: nothing for a folder or a missing file.</param>
internal sealed record LocalFile(GitPath Path, FileStatus Status, TreeItem Item);

/// <summary>Reads files as <c>git add</c> does, in parallel.</summary>
internal static class LocalFiles
{
    /// <summary>Looks at sorted paths without reading them.</summary>
    public static FileStatus[] Stat(Workspace workspace, IEnumerable<GitPath> paths) =>
        Array.ConvertAll(Survey(workspace, paths).Work, work => work.Status);

    /// <param name="paths">Sorted.</param>
    /// <param name="writer">Stores the blobs; without one they are only hashed.</param>
    public static LocalFile[] Read(
        Workspace workspace, GitIndex index, IEnumerable<GitPath> paths, ObjectWriter? writer)
    {
        var site = Survey(workspace, paths);
        var files = new LocalFile[site.Work.Length];
        using var detector = new ChangeDetector(
            workspace,
            index.Written,
            () => AttributeFiles.ForReading(workspace, site, index.Entries, AttributeSource.WorkTreeFirst));
        site.ForEach(site.Where(_ => true), () => new FileReader(site.Files, workspace.Objects), (reader, i) =>
        {
            var (path, status) = (site.Work[i].Path, site.Work[i].Status);
            try
            {
                var staged = AttributeFiles.Staged(index.Entries, path);
                files[i] = new LocalFile(path, status, detector.ItemOf(reader, path, status, staged, writer));
            }
            catch (Exception failure)
                when (failure is UnauthorizedAccessException or (IOException and not FileSystemException))
            {
                throw CheckoutException.Refused(
                    $"cannot save '{path}': {failure.Message}\nNothing was changed.", failure);
            }
        });
        return files;
    }

    private static Site Survey(Workspace workspace, IEnumerable<GitPath> paths)
    {
        var site = new Site(
            workspace.WorkTree, workspace.Pool, [.. paths.Select(path => new PathWork { Path = path })]);
        site.Survey();
        return site;
    }
}
