using System.Text;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Tests.Index;

/// <summary>Reads and writes a test repository's index with the code under test.</summary>
internal static class IndexFixtures
{
    public const string IndexPath = ".git/index";

    public static ObjectStore OpenObjects(this TestRepo repo, ObjectFormat? format = null) =>
        ObjectStore.Open(repo.PathOf(".git/objects"), format ?? ObjectFormat.Sha1);

    public static GitIndex ReadIndex(this TestRepo repo, ObjectFormat? format = null)
    {
        using var objects = repo.OpenObjects(format);
        return IndexReader.Read(repo.PathOf(IndexPath), objects.Format, () => objects);
    }

    public static byte[] Serialize(
        GitIndex previous,
        IndexEntry[]? entries = null,
        CacheTree? tree = null,
        ResolveUndo resolveUndo = ResolveUndo.Keep,
        ObjectFormat? format = null,
        params string[] settings)
    {
        using var stream = new MemoryStream();
        IndexWriter.Write(
            stream,
            entries ?? previous.Entries,
            tree ?? previous.Tree,
            previous,
            resolveUndo,
            GitConfig.Of(settings),
            format ?? ObjectFormat.Sha1);
        return stream.ToArray();
    }

    /// <summary>Sets entries from lines of "mode id stage&lt;tab&gt;path".</summary>
    public static TestRepo SetEntries(this TestRepo repo, params IEnumerable<string> lines)
    {
        repo.GitWithInput(
            Encoding.UTF8.GetBytes(string.Concat(lines.Select(line => $"{line}\0"))),
            "update-index",
            "-z",
            "--index-info")
            .AssertSuccess();
        return repo;
    }

    /// <summary>
    /// Git's view of the index, stat data included, in the form of <see cref="Listing(IEnumerable{IndexEntry})"/>.
    /// </summary>
    public static string Listing(this TestRepo repo) => string.Concat(
        repo.Git("-c", "core.quotePath=false", "ls-files", "--stage", "-v", "--debug")
            .AssertSuccess()
            .Output.Split('\n', StringSplitOptions.RemoveEmptyEntries)
            .Select(line => $"{line.Split("\tflags: ")[0]}\n"));

    public static string Listing(IEnumerable<IndexEntry> entries) => string.Concat(entries.Select(entry => $"""
        {Tag(entry)} {Convert.ToString((int)entry.Mode, 8)} {entry.Id} {entry.Stage}{'\t'}{entry.Path}
          ctime: {entry.Stat.Changed.Seconds}:{entry.Stat.Changed.Nanoseconds}
          mtime: {entry.Stat.Modified.Seconds}:{entry.Stat.Modified.Nanoseconds}
          dev: {entry.Stat.Device}{'\t'}ino: {entry.Stat.Inode}
          uid: {entry.Stat.User}{'\t'}gid: {entry.Stat.Group}
          size: {entry.Stat.Size}

        """));

    private static char Tag(IndexEntry entry)
    {
        char tag = entry.Stage != 0 ? 'M' : entry.IsSkipped ? 'S' : 'H';
        return entry.Has(EntryMarks.AssumeUnchanged) ? char.ToLowerInvariant(tag) : tag;
    }
}
