using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// Where names have aliases, the order of creates decides who gets one. This makes folders level by level and lets
/// the names that could race go first, so that timing never decides.
/// </summary>
/// <param name="write">Writes some items ahead of their turn.</param>
internal sealed class CreateOrder(
    FileActions actions, NewFolders folders, LateCollisions collisions, Action<int[]> write)
{
    private readonly TargetFolder target = actions.Survey.Target;

    public void MakeFolders()
    {
        var (tree, levels) = (actions.Tree, actions.Tree.Levels);
        var lookAlikes = Array
            .FindAll(actions.Items(FileAction.Write), item => ShortNames.IsLookAlike(tree.Paths[item].Name));
        for (int depth = 0; depth < levels.Count; depth++)
        {
            target.ForEach(levels[depth].FindAll(folders.IsLacking), MakeFolder);
            GoFirst(
                depth + 1 < levels.Count ? levels[depth + 1].FindAll(folders.IsLacking) : [],
                Array.FindAll(lookAlikes, item => tree.Paths[item].Span.Count(GitPath.Separator) == depth));
        }
    }

    /// <summary>
    /// Names that look like 8.3 aliases come first, so that no generated alias takes them; then folders with several
    /// spellings, the last in index order first.
    /// </summary>
    private void GoFirst(List<Folder> below, int[] lookAlikeFiles)
    {
        using var files = target.Files.Fork();
        below.Reverse();
        below.FindAll(folder => ShortNames.IsLookAlike(folder.Path.Name)).ForEach(folder => MakeFolder(files, folder));
        if (lookAlikeFiles.Length > 0)
        {
            write(lookAlikeFiles);
        }

        var spellings = new PathMap<Folder>(PathCase.Ignored);
        foreach (var folder in below)
        {
            if (spellings.GetOrAdd(folder.Path, folder) is var last
                && (last != folder || Volume.MayBeAlias(folder.Path)))
            {
                MakeFolder(files, last);
            }
        }
    }

    /// <summary>When the folder's name is another's or is refused, all that was to go into it is skipped.</summary>
    private void MakeFolder(IWorkTree files, Folder folder)
    {
        if (folders.IsAbandoned(folder.Parent!))
        {
            folders.Abandon(folder);
        }

        if (!folders.IsLacking(folder))
        {
            return;
        }

        try
        {
            folders.Provide(files, folder);
            if (!folders.WasCreated(folder)
                && ShortNames.IsLookAlike(folder.Path.Name)
                && !CaseFolding.Same(RealName(folder).Span, folder.Path.Span))
            {
                throw new FileSystemException(
                    FileError.Exists, "create the folder", folder.Path, "it is the short name of another");
            }
        }
        catch (FileSystemException failure) when (collisions.IsAboutName(failure))
        {
            folders.Abandon(folder);
            collisions.LoseFolder(folder.Path, failure.Error == FileError.Exists ? RealName(folder) : default, failure);
        }
    }

    private GitPath RealName(Folder folder)
    {
        using var volume = target.NewVolume();
        return volume.RealName(folder.Path);
    }
}
