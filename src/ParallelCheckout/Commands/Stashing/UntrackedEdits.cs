using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Stashing;

/// <summary>
/// The edits that bring a stash's untracked files back. As in git, none overwrites anything, ignored or not.
/// </summary>
/// <param name="Taken">The paths at which something is in the way.</param>
internal sealed record UntrackedEdits(PathEdit[] Edits, List<GitPath> Taken)
{
    /// <param name="earlier">The edits to tracked files, which come first.</param>
    public static UntrackedEdits For(Workspace workspace, GitIndex index, ObjectId tree, PathEdit[] earlier)
    {
        HashSet<GitPath> written = [], aboveWritten = [], removed = [], aboveRemoved = [];
        foreach (var edit in tree.IsNone ? [] : earlier.Where(edit => edit.Scope != EditScope.IndexOnly))
        {
            (edit.Item.Exists ? written : removed).Add(edit.Path);
            (edit.Item.Exists ? aboveWritten : aboveRemoved).UnionWith(edit.Path.Folders());
        }

        var files = workspace.ListTree(tree);
        var statuses = LocalFiles.Stat(workspace, files.Select(file => file.Path));
        List<PathEdit> edits = [];
        List<GitPath> taken = [];
        foreach (var (file, status) in files.Zip(statuses))
        {
            var path = file.Path;
            bool isVacated = status.Kind switch
            {
                FileKind.Missing => true,
                FileKind.Blocked => removed.Overlaps(path.Folders()),
                FileKind.Folder => aboveRemoved.Contains(path),
                _ => removed.Contains(path),
            };
            bool isWanted = written.Contains(path) || aboveWritten.Contains(path) || written.Overlaps(path.Folders());
            if (isVacated && !isWanted && !index.Entries.IsSkipped(path))
            {
                edits.Add(new PathEdit(path, file.New, EditScope.WorkTreeOnly));
            }
            else
            {
                taken.Add(path);
            }
        }

        return new([.. edits], taken);
    }

    public void WarnOfTaken(Feedback feedback, string stash)
    {
        if (Taken.Count > 0)
        {
            string paths = string.Concat(Taken.Select(path => $"\t{path} already exists, no checkout\n"));
            feedback.Warn(
                $"could not restore untracked files from stash:\n{paths}'git show {stash}^3:PATH' prints one.");
        }
    }
}
