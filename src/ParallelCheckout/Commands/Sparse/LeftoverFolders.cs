using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.Commands.Cleaning;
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
internal static class LeftoverFolders
{
    public static void Remove(Workspace workspace, Cone cone)
    {
        var (index, files) = (workspace.ReadIndex(), workspace.WorkTree);
        var ignored = new IgnoreRules(workspace.Repository, UntrackedScan.IgnoreFiles(workspace, index));
        var start = workspace.Repository.Layout.ShellFolder;
        Visit(index.Entries, default);

        // Down to the topmost folders on disk that the cone leaves out and that hold no tracked file or submodule.
        void Visit(ArraySegment<IndexEntry> entries, GitPath parent)
        {
            for (int count; entries.Count > 0; entries = entries[Math.Max(count, 1)..])
            {
                var folder = entries[0].Path.StepFrom(parent);
                count = GitIndex.CountInside(entries, folder);
                var inside = entries[..count];
                if (!inside.Any(entry => entry.IsSkipped) || files.Stat(folder).Kind != FileKind.Folder)
                {
                    continue;
                }

                if (cone.Includes(folder.Child("-"u8))
                    || inside.Any(entry => !entry.IsSkipped || entry.Mode == EntryMode.Submodule)
                    || start == folder
                    || start.IsInside(folder))
                {
                    Visit(inside, folder);
                }
                else if (WhyItStays(folder) is { } why)
                {
                    workspace.Invocation.Feedback.Warn($"'{folder}' lies outside the sparse checkout, but stays{why}");
                }
            }
        }

        // Null once it is gone.
        string? WhyItStays(GitPath folder)
        {
            List<DiskEntry> content = [new(folder, FileKind.Folder, DiskRole.Untracked, IsIgnored: true)];
            for (int i = 0; i < content.Count; i++)
            {
                var (entry, path) = (content[i], content[i].Path);
                if (new Obstacle(path, new(entry.Kind)).IsRepository
                    || (!entry.IsFolder && (index.Find(path) >= 0 || !ignored.IsIgnored(path, isFolder: false))))
                {
                    return " because it contains untracked files.";
                }

                var listed = entry.IsFolder ? files.List(path) : [];
                content.AddRange(listed.Select(item => entry with { Path = path.Child(item.Name), Kind = item.Kind }));
            }

            var sweeper = new Sweeper(workspace);
            sweeper.Remove(content);
            return sweeper.Failures is [var failure, ..] ? $": {failure.Message}" : null;
        }
    }
}
