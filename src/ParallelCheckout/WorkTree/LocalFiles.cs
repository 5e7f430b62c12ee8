using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;

namespace ParallelCheckout.WorkTree;

/// <summary>What is at a path on disk.</summary>
/// <param name="Status">Taken before the file was read, so that a later edit cannot match it.</param>
/// <param name="Item">What <c>git add</c> would stage: nothing for a folder or a missing file.</param>
/// <param name="IsChanged">
/// Whether a switch would refuse to replace it. Stat data comes first, so <paramref name="Item"/> does not tell.
/// </param>
internal sealed record LocalFile(GitPath Path, FileStatus Status, TreeItem Item, bool IsChanged);

/// <summary>Reads files as <c>git add</c> does, in parallel.</summary>
internal static class LocalFiles
{
    /// <summary>Looks at sorted paths without reading them.</summary>
    public static FileStatus[] Stat(Workspace workspace, IEnumerable<GitPath> paths) =>
        Survey.Take(TargetFolder.WorkTreeOf(workspace), [.. paths]).Statuses.ToArray();

    /// <param name="paths">Sorted.</param>
    /// <param name="writer">Stores the blobs; without one they are only hashed.</param>
    public static LocalFile[] Read(
        Workspace workspace, GitIndex index, IEnumerable<GitPath> paths, ObjectWriter? writer)
    {
        var survey = Survey.Take(TargetFolder.WorkTreeOf(workspace), [.. paths]);
        var files = new LocalFile[survey.Tree.Paths.Length];
        using var detector = ChangeDetector.For(survey, index);
        survey.ForEach(_ => true, survey.Target.NewReader, (reader, i) =>
        {
            var (path, status) = (survey.Tree.Paths[i], survey[i]);
            try
            {
                var staged = AttributeFiles.Staged(index.Entries, path);
                var item = detector.ItemOf(reader, path, status, staged, writer);
                var look = index.Find(path) is >= 0 and int at
                    ? detector.LookAt(index.Entries[at], status)
                    : Look.Changed;
                files[i] = new(path, status, item, look == Look.Changed || (look != Look.Clean && item != staged));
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
}
