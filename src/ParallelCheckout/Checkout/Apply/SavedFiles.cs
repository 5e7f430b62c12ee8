using System.Globalization;
using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Repository;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// Puts files that may be the user's work below .git/pcheckout/saved, in a folder for each run so that none
/// replaces another.
/// </summary>
internal static class SavedFiles
{
    public static IEnumerable<string> All(IRepository repository) => OwnFiles.Below(FolderOf(repository));

    /// <summary>Returns where they are now.</summary>
    public static List<string> Keep(Workspace workspace, List<Obstacle> files)
    {
        List<string> places = [];
        if (files.Count == 0)
        {
            return places;
        }

        string saved = FolderOf(workspace.Repository);
        string time = DateTime.UtcNow.ToString("yyyyMMdd-HHmmss", CultureInfo.InvariantCulture);
        string root = Enumerable.Range(1, int.MaxValue)
            .Select(n => Path.Join(saved, $"{time}-{n}"))
            .First(path => !Path.Exists(path));
        Directory.CreateDirectory(root);

        using var source = workspace.WorkTree.Fork();
        using var destination = WorkTrees.Open(root);
        string relative = Path.GetRelativePath(source.Root, root).Replace(Path.DirectorySeparatorChar, '/');
        bool canMove = relative.StartsWith(".git/", StringComparison.Ordinal);
        foreach (var file in files.OrderBy(file => file.Path))
        {
            MakeFolders(destination, file.Path.Parent);
            if (canMove)
            {
                source.Rename(file.Path, GitPath.From(relative).Child(file.Path.Span));
            }
            else
            {
                Copy(source, destination, file);
            }

            string place = $"{root}{Path.DirectorySeparatorChar}{file.Path}";
            places.Add(place);
            workspace.Invocation.Feedback.Warn($"'{file.Path}' may hold work of yours, so it is now at '{place}'.");
        }

        return places;
    }

    private static void MakeFolders(IWorkTree destination, GitPath folder)
    {
        if (!folder.IsRoot && destination.Stat(folder).Kind != FileKind.Folder)
        {
            MakeFolders(destination, folder.Parent);
            destination.CreateFolder(folder);
        }
    }

    /// <summary>
    /// A linked worktree's git folder lies outside it, maybe on another volume. A link is kept as a file that
    /// holds its target.
    /// </summary>
    private static void Copy(IWorkTree source, IWorkTree destination, Obstacle file)
    {
        using var content = file.Status.Kind == FileKind.Link
            ? new MemoryStream(source.ReadLink(file.Path))
            : source.OpenRead(file.Path);
        using var copy = destination.CreateFile(
            file.Path, file.Status is { Kind: FileKind.File, IsExecutable: true });
        content?.CopyTo(copy);
        copy.Commit();
    }

    private static string FolderOf(IRepository repository) => Path.Join(Transaction.StateFolder(repository), "saved");
}
