using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Search.Sources;

/// <summary>
/// Lists the files on disk, tracked or not, a level of folders at a time on the pool. Other repositories are left out.
/// </summary>
internal static class FolderWalk
{
    public static IEnumerable<SearchTarget> Files(SearchedRepository repository, Pathspec pathspec, SearchScope scope)
    {
        var workspace = repository.Workspace;
        var ignored = scope.ExcludeIgnored == false ? null : new IgnoreRules(workspace.Repository, path =>
        {
            using var tree = workspace.WorkTree.Fork();
            return AttributeFiles.ReadFile(tree, path);
        });
        List<GitPath> files = [];
        for (List<GitPath> level = [default], below; level.Count > 0; level = below)
        {
            below = [];
            workspace.Pool.Run(level.Count, workspace.WorkTree.Fork, (tree, i) =>
            {
                foreach (var (name, kind) in Entries(workspace, tree, level[i]))
                {
                    var path = level[i].Child(name);
                    bool isFolder = kind == FileKind.Folder;
                    if ((isFolder ? pathspec.MayMatchInside(path) : kind == FileKind.File && pathspec.Matches(path))
                        && ignored?.IsIgnored(path, isFolder) != true)
                    {
                        lock (files)
                        {
                            (isFolder ? below : files).Add(path);
                        }
                    }
                }
            }, batch: 8);
        }

        var skipped = repository.Skipped;
        files.RemoveAll(skipped.ContainsKey);
        files.AddRange(skipped.Keys.Where(path => skipped[path].Mode.IsFile() && pathspec.Matches(path)));
        files.Sort();
        var place = new SearchPlace(repository);
        return files.Select(path => new SearchTarget(place, path, skipped.GetValueOrDefault(path).Id));
    }

    private static List<FolderEntry> Entries(Workspace workspace, IWorkTree tree, GitPath folder)
    {
        try
        {
            var entries = tree.List(folder);
            bool hasDotGit = entries.RemoveAll(entry => entry.Name.AsSpan().SequenceEqual(".git"u8)) > 0;
            return hasDotGit
                    && !folder.IsRoot
                    && Discovery.InWorkTree(Path.Join(tree.Root, folder.ToText())) is not null
                ? []
                : entries;
        }
        catch (FileSystemException unreadable)
        {
            workspace.Invocation.Feedback.Warn($"{unreadable.Message}; it was not searched.");
            return [];
        }
    }
}
