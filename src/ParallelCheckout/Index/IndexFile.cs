using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using static System.Buffers.Binary.BinaryPrimitives;
using static ParallelCheckout.Index.IndexLayout;

namespace ParallelCheckout.Index;

/// <summary>
/// One index file as it is stored, split or sparse. As in git the checksum is not verified on reading;
/// lengths, modes and flags are.
/// </summary>
internal sealed class IndexFile
{
    public int Version { get; private init; }

    public IndexEntry[] Entries { get; private init; } = [];

    public Timestamp Written { get; private init; }

    public ObjectId Checksum { get; private set; }

    public CacheTree? Tree { get; private set; }

    public ResolvedConflict[] Resolved { get; private set; } = [];

    /// <summary>The extension that ties a split index to its shared part.</summary>
    public ExtensionParser? Split { get; private set; }

    public ExtensionParser? Untracked { get; private set; }

    public ExtensionParser? Monitor { get; private set; }

    /// <summary>Whether an entry may stand for a whole folder.</summary>
    public bool IsSparse { get; private set; }

    /// <summary>Null when there is no such file.</summary>
    public static IndexFile? Read(string path, ObjectFormat format)
    {
        if (!Path.Exists(path))
        {
            return null;
        }

        try
        {
            // Git replaces the file by renaming, which Windows allows only while every reader shares deletion.
            using var handle = File.OpenHandle(path, share: FileShare.ReadWrite | FileShare.Delete);
            using var stream = new FileStream(handle, FileAccess.Read, bufferSize: 0);
            if (stream.Length > EntryParser.MaxFileLength)
            {
                throw CheckoutException.Unsupported(
                    $"The index '{path}' is larger than pcheckout's limit of 1 GiB. Use git for this repository.");
            }

            long ticks = Math.Max((File.GetLastWriteTimeUtc(handle) - DateTime.UnixEpoch).Ticks, 0);
            var written = new Timestamp(
                (uint)(ticks / TimeSpan.TicksPerSecond),
                (uint)(ticks % TimeSpan.TicksPerSecond * TimeSpan.NanosecondsPerTick));
            return Parse(path, new EntryParser(stream, format.IdLength), written, format);
        }
        catch (Exception e) when (e is IOException or UnauthorizedAccessException)
        {
            throw CheckoutException.Fatal($"Cannot read the index '{path}': {e.Message}", e);
        }
    }

    public static CheckoutException Damaged(string path, string cause) => CheckoutException.Fatal(
        $"The index '{path}' is damaged: {cause}. "
        + "To rebuild it from HEAD, move it away and run 'git reset'; your files stay as they are, but unstaged.");

    private static IndexFile Parse(string path, EntryParser parser, Timestamp written, ObjectFormat format)
    {
        IndexEntry[] entries;
        try
        {
            entries = parser.ReadEntries();
        }
        catch (InvalidDataException e)
        {
            throw Damaged(path, $"{e.Message} (at byte {parser.Offset})");
        }

        var file = new IndexFile { Version = parser.Version, Entries = entries, Written = written };
        file.ParseExtensions(path, parser.ReadRest(), format);
        return file;
    }

    private void ParseExtensions(string path, byte[] rest, ObjectFormat format)
    {
        int end = rest.Length - format.IdLength;
        for (int at = 0; at != end;)
        {
            int start = at + ExtensionHeaderLength;
            if (start > end || ReadUInt32BigEndian(rest.AsSpan(at + Word)) > (uint)(end - start))
            {
                throw Damaged(path, "it is cut off after its entries");
            }

            ReadOnlySpan<byte> name = rest.AsSpan(at, Word);
            var content = new ExtensionParser(rest, start, ReadInt32BigEndian(rest.AsSpan(at + Word)), format.IdLength);
            if (name.SequenceEqual(CacheTreeName))
            {
                Tree = CacheTree.Parse(content);
            }
            else if (name.SequenceEqual(ResolveUndoName))
            {
                Resolved = ResolvedConflict.Parse(content);
            }
            else if (name.SequenceEqual(SplitName))
            {
                Split = content;
            }
            else if (name.SequenceEqual(UntrackedName))
            {
                Untracked = content;
            }
            else if (name.SequenceEqual(MonitorName))
            {
                Monitor = content;
            }
            else if (name.SequenceEqual(SparseName))
            {
                IsSparse = true;
            }
            else if (!char.IsAsciiLetterUpper((char)name[0]))
            {
                throw CheckoutException.Unsupported(
                    $"The index '{path}' needs the extension '{new GitPath(rest, at, Word)}', "
                    + "which pcheckout does not know. Use git for this repository.");
            }

            // The others, such as tables of offsets, describe only this very file.
            at = start + content.Rest.Length;
        }

        Checksum = new ObjectId(rest.AsSpan(end));
    }
}
