using ParallelCheckout.Conversion;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;

namespace ParallelCheckout.WorkTree;

/// <summary>Which copy of a .gitattributes file counts when both the index and the work tree have one.</summary>
internal enum AttributeSource
{
    /// <summary>For a move to another tree.</summary>
    IndexFirst,

    /// <summary>For a restore of paths, and for reading files back.</summary>
    WorkTreeFirst,
}

/// <summary>Gathers the .gitattributes files that can bear on a site: those in its folders, and no others.</summary>
internal static class AttributeFiles
{
    private static ReadOnlySpan<byte> Name => ".gitattributes"u8;

    /// <summary>For the files as they will be once the site's steps are taken.</summary>
    public static Attributes ForWriting(Workspace workspace, Site site, IndexEntry[] entries, AttributeSource source) =>
        Load(
            workspace,
            site,
            entries,
            source,
            site.Levels.SelectMany(level => level).Where(folder => folder.GetsFiles),
            afterSteps: true);

    /// <summary>For the files as they are.</summary>
    public static Attributes ForReading(Workspace workspace, Site site, IndexEntry[] entries, AttributeSource source) =>
        Load(
            workspace,
            site,
            entries,
            source,
            site.Levels.SelectMany(level => level).Where(folder => folder.Found == FileKind.Folder),
            afterSteps: false);

    /// <summary>The blobs that <see cref="ForWriting"/> may read, for a partial clone to fetch with the rest.</summary>
    public static IEnumerable<ObjectId> Blobs(Site site, IndexEntry[] entries) => site.Levels
        .SelectMany(level => level)
        .Where(folder => folder.GetsFiles)
        .Select(folder => Staged(entries, folder.Path.Child(Name)))
        .Where(item => item.Mode.IsFile())
        .Select(item => item.Id);

    /// <summary>A regular file's bytes, or null. Like git, it reads no rules through a symlink.</summary>
    public static byte[]? ReadFile(IWorkTree files, GitPath path)
    {
        using var file = files.OpenRead(path);
        if (file is null || file.Length > ObjectReader.LargestObject)
        {
            return null;
        }

        byte[] content = new byte[file.Length];
        return content[..file.ReadAtLeast(content, content.Length, throwOnEndOfStream: false)];
    }

    /// <summary>
    /// The rules in a tree's or the index's copy of a .gitattributes, or null if that is no regular file.
    /// </summary>
    public static byte[]? ReadBlob(ObjectReader reader, in TreeItem item) =>
        item.Mode.IsFile() ? AttributeFile.FromBlob(reader.Read(item.Id, ObjectType.Blob)) : null;

    /// <summary>A .gitignore outside a sparse checkout still counts.</summary>
    public static byte[]? ReadIgnoreFile(FileReader reader, GitIndex index, GitPath path) =>
        ReadFile(reader.Files, path)
        ?? (index.Find(path) is >= 0 and int at && index.Entries[at] is { IsSkipped: true } entry && entry.Mode.IsFile()
            ? reader.Objects.Read(entry.Id, ObjectType.Blob)
            : null);

    private static Attributes Load(
        Workspace workspace,
        Site site,
        IndexEntry[] entries,
        AttributeSource source,
        IEnumerable<Folder> wanted,
        bool afterSteps)
    {
        List<Folder> folders = [.. wanted];
        byte[]?[] contents = new byte[folders.Count][];
        site.Pool.Run(folders.Count, () => new FileReader(site.Files, workspace.Objects), (reader, i) =>
        {
            var path = folders[i].Path.Child(Name);
            var item = Staged(entries, path);
            bool mayBeOnDisk = folders[i].Found == FileKind.Folder
                && !(source == AttributeSource.IndexFirst && item.Exists);
            if (afterSteps && site.Find(path) is >= 0 and int at && site.Work[at].Does(Steps.Remove | Steps.Write))
            {
                (item, mayBeOnDisk) = (site.Work[at].Target.Exists ? site.Work[at].Target : item, false);
            }

            contents[i] = (mayBeOnDisk ? ReadFile(reader.Files, path) : null) ?? ReadBlob(reader.Objects, item);
        }, batch: 256);

        List<(GitPath, byte[])> found = [];
        for (int i = 0; i < contents.Length; i++)
        {
            if (contents[i] is { } content)
            {
                found.Add((folders[i].Path.Child(Name), content));
            }
        }

        return new Attributes(workspace.Repository, found);
    }

    /// <summary>Of an unmerged file, git reads "ours".</summary>
    public static TreeItem Staged(IndexEntry[] entries, GitPath path)
    {
        for (int at = GitIndex.Find(entries, path); at >= 0 && at < entries.Length && entries[at].Path == path; at++)
        {
            if (entries[at].Stage is 0 or 2)
            {
                return entries[at].Item();
            }
        }

        return default;
    }
}
