using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Sparse;

/// <summary>
/// Like git, removes a folder outside the cone when all that is left in it is ignored, such as build output.
/// </summary>
internal sealed class LeftoverFolders(Workspace workspace, GitIndex index) : IDisposable
{
    private readonly FileReader reader = new(workspace.WorkTree, workspace.Objects);

    public void Remove(Cone cone)
    {
        var ignored = new IgnoreRules(workspace.Repository, path => AttributeFiles.ReadIgnoreFile(reader, index, path));
        foreach (var folder in FoldersOutside(cone))
        {
            List<(GitPath Path, FileKind Kind)> content = [(folder, FileKind.Folder)];
            if (!HoldsOnlyIgnored(content, ignored))
            {
                workspace.Invocation.Feedback.Warn(
                    $"'{folder}' lies outside the sparse checkout, but stays because it contains untracked files.");
                continue;
            }

            try
            {
                using var files = workspace.WorkTree.Fork();
                content.FindAll(item => item.Kind != FileKind.Folder).ForEach(item => files.Remove(item.Path));
                for (int i = content.Count - 1; i >= 0; i--)
                {
                    if (content[i].Kind == FileKind.Folder)
                    {
                        files.RemoveFolder(content[i].Path);
                    }
                }
            }
            catch (FileSystemException failure)
            {
                workspace.Invocation.Feedback.Warn(
                    $"'{folder}' lies outside the sparse checkout, but stays: {failure.Message}");
            }
        }
    }

    public void Dispose() => reader.Dispose();

    /// <summary>
    /// The topmost folders on disk that the cone leaves out and that hold no tracked file or submodule.
    /// </summary>
    private List<GitPath> FoldersOutside(Cone cone)
    {
        List<GitPath> found = [];
        var start = workspace.Repository.Layout.ShellFolder;
        Visit(index.Entries, default);
        return found;

        void Visit(ReadOnlySpan<IndexEntry> entries, GitPath parent)
        {
            for (int count; !entries.IsEmpty; entries = entries[Math.Max(count, 1)..])
            {
                var folder = entries[0].Path.StepFrom(parent);
                count = GitIndex.CountInside(entries, folder);
                var inside = entries[..count];
                if (!Any(inside, entry => entry.IsSkipped) || reader.Files.Stat(folder).Kind != FileKind.Folder)
                {
                    continue;
                }

                if (cone.Includes(folder.Child("-"u8))
                    || Any(inside, entry => !entry.IsSkipped || entry.Mode == EntryMode.Submodule)
                    || start == folder
                    || start.IsInside(folder))
                {
                    Visit(inside, folder);
                }
                else
                {
                    found.Add(folder);
                }
            }
        }

        static bool Any(ReadOnlySpan<IndexEntry> entries, Predicate<IndexEntry> test)
        {
            int at = 0;
            while (at < entries.Length && !test(entries[at]))
            {
                at++;
            }

            return at < entries.Length;
        }
    }

    /// <summary>
    /// Extends the list by all that lies below its folders, parents first, until something must stay.
    /// </summary>
    private bool HoldsOnlyIgnored(List<(GitPath Path, FileKind Kind)> content, IgnoreRules ignored)
    {
        for (int i = 0; i < content.Count; i++)
        {
            var (path, kind) = content[i];
            if (new Obstacle(path, new(kind)).IsRepository
                || (kind != FileKind.Folder && (index.Find(path) >= 0 || !ignored.IsIgnored(path, isFolder: false))))
            {
                return false;
            }

            if (kind == FileKind.Folder)
            {
                content.AddRange(reader.Files.List(path).Select(item => (path.Child(item.Name), item.Kind)));
            }
        }

        return true;
    }
}
