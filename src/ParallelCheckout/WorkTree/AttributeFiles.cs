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

/// <summary>Gathers the .gitattributes files that can bear on a survey: those in its folders, and no others.</summary>
internal static class AttributeFiles
{
    /// <summary>For the files as they will be.</summary>
    /// <param name="changed">What a .gitattributes becomes if it is written or removed, and otherwise null.</param>
    public static Attributes ForWriting(
        Survey survey,
        List<Folder> folders,
        IndexEntry[] entries,
        AttributeSource source,
        Func<GitPath, TreeItem?> changed)
    {
        byte[]?[] contents = new byte[folders.Count][];
        survey.Target.Pool.Run(folders.Count, survey.Target.NewReader, (reader, i) =>
        {
            var path = In(folders[i]);
            var (staged, next) = (Staged(entries, path), changed(path));
            bool readsDisk = next is null && survey.Has(folders[i])
                && !(source == AttributeSource.IndexFirst && staged.Exists);
            contents[i] = (readsDisk ? ReadFile(reader.Files, path) : null)
                ?? ReadBlob(reader.Objects, next is { Exists: true } item ? item : staged);
        }, batch: 256);

        List<(GitPath, byte[])> found = [];
        for (int i = 0; i < contents.Length; i++)
        {
            if (contents[i] is { } content)
            {
                found.Add((In(folders[i]), content));
            }
        }

        return new Attributes(survey.Target.Workspace.Repository, found);
    }

    /// <summary>For the files as they are.</summary>
    public static Attributes ForReading(Survey survey, IndexEntry[] entries, AttributeSource source) =>
        ForWriting(survey, survey.Tree.Folders.FindAll(survey.Has), entries, source, _ => null);

    /// <summary>The blobs that <see cref="ForWriting"/> may read, for a partial clone to fetch with the rest.</summary>
    public static IEnumerable<ObjectId> Blobs(List<Folder> folders, IndexEntry[] entries) =>
        folders.Select(folder => Staged(entries, In(folder))).Where(item => item.Mode.IsFile()).Select(item => item.Id);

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
        ?? (index.Entries.At(path) is { IsSkipped: true } entry && entry.Mode.IsFile()
            ? reader.Objects.Read(entry.Id, ObjectType.Blob)
            : null);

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

    private static GitPath In(Folder folder) => folder.Path.Child(".gitattributes"u8);
}
