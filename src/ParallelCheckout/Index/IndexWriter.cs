using System.Security.Cryptography;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;
using ParallelCheckout.Repository.Config;
using static System.Buffers.Binary.BinaryPrimitives;
using static ParallelCheckout.Index.IndexLayout;

namespace ParallelCheckout.Index;

/// <summary>
/// Writes an index. It is never split: git splits it at its next write where the config asks for that.
/// </summary>
internal sealed class IndexWriter
{
    /// <summary>Small enough to stay in the processor's cache between being filled, hashed and written.</summary>
    private const int BufferLength = 128 * 1024;

    /// <summary>More than an entry takes without its path.</summary>
    private const int EntryOverhead = 128;
    private const EntryMarks ExtendedMarks = EntryMarks.SkipWorktree | EntryMarks.IntentToAdd;

    private readonly Stream destination;
    private readonly IncrementalHash? hash;
    private byte[] buffer = GC.AllocateUninitializedArray<byte>(BufferLength);
    private int used;

    private IndexWriter(Stream destination, IncrementalHash? hash)
    {
        this.destination = destination;
        this.hash = hash;
    }

    /// <summary>
    /// Returns the checksum, which is all zeros under <c>index.skipHash</c>. Stat data is written as given.
    /// </summary>
    /// <param name="cone">Makes the index sparse: folders outside it are stored as one entry.</param>
    /// <param name="statOf">The stat data for a place in <paramref name="entries"/>, in place of the entry's.</param>
    public static ObjectId Write(
        Stream destination,
        IndexEntry[] entries,
        CacheTree? tree,
        GitIndex previous,
        ResolveUndo resolveUndo,
        GitConfig config,
        ObjectFormat format,
        Cone? cone = null,
        Func<int, StatData>? statOf = null)
    {
        // Collapsing moves the entries, and the caches compare them whole.
        if (statOf is not null && (cone is not null || previous.Caches is not null))
        {
            (entries, statOf) = ([.. entries.Select((entry, at) => entry with { Stat = statOf(at) })], null);
        }

        var stored = entries;
        bool isSparse = false;
        if (cone is not null && tree is not null && SparseIndex.CanHold(entries))
        {
            (stored, tree) = SparseIndex.Collapse(entries, tree, cone);
            isSparse = true;
        }

        bool manyFiles = config.GetBool("feature.manyFiles") ?? false;
        using var hash = config.GetBool("index.skipHash") ?? manyFiles ? null : format.NewHash();
        var writer = new IndexWriter(destination, hash);
        long wanted = previous.Exists
            ? previous.Version
            : VersionOfNewIndex(config) ?? (manyFiles ? CompressedVersion : OldestVersion);
        writer.WriteEntries(stored, wanted == CompressedVersion ? CompressedVersion : PlainVersion(stored), statOf);

        using var extension = new MemoryStream();
        tree?.WriteTo(extension);
        writer.WriteExtension(CacheTreeName, extension);
        if (resolveUndo == ResolveUndo.Keep && (previous.HasUnmerged || previous.Resolved.Length > 0))
        {
            foreach (var conflict in ResolvedConflict.After(previous, entries))
            {
                conflict.WriteTo(extension);
            }

            writer.WriteExtension(ResolveUndoName, extension);
        }

        if (previous.Caches is { } caches)
        {
            var (untracked, monitor) = caches.After(entries, previous.Written);
            untracked?.WriteTo(extension);
            writer.WriteExtension(UntrackedName, extension);
            monitor?.WriteTo(extension, stored);
            writer.WriteExtension(MonitorName, extension);
        }

        if (isSparse)
        {
            writer.WriteExtensionHeader(SparseName, 0);
        }

        writer.Flush();
        var checksum = hash is null ? format.Zero : ObjectFormat.Finish(hash);
        destination.Write(checksum.Bytes);
        return checksum;
    }

    private static long? VersionOfNewIndex(GitConfig config) =>
        Environment.GetEnvironmentVariable("GIT_INDEX_VERSION") switch
        {
            null => config.GetInt("index.version"),
            var text => long.TryParse(text, out long version) ? version : OldestVersion,
        };

    /// <summary>Git uses version 3 exactly when an entry needs it, whichever of 2 and 3 was asked for.</summary>
    private static int PlainVersion(IndexEntry[] entries)
    {
        foreach (ref readonly var entry in entries.AsSpan())
        {
            if (entry.Has(ExtendedMarks))
            {
                return ExtendedVersion;
            }
        }

        return OldestVersion;
    }

    private static void PutTime(Span<byte> data, Timestamp time)
    {
        WriteUInt32BigEndian(data, time.Seconds);
        WriteUInt32BigEndian(data[Word..], time.Nanoseconds);
    }

    /// <summary>Everything before the path; returns its length.</summary>
    private static int PutFields(Span<byte> data, in IndexEntry entry, in StatData stat)
    {
        PutTime(data[ChangedOffset..], stat.Changed);
        PutTime(data[ModifiedOffset..], stat.Modified);
        WriteUInt32BigEndian(data[DeviceOffset..], stat.Device);
        WriteUInt32BigEndian(data[InodeOffset..], stat.Inode);
        WriteUInt32BigEndian(data[ModeOffset..], (uint)entry.Mode);
        WriteUInt32BigEndian(data[UserOffset..], stat.User);
        WriteUInt32BigEndian(data[GroupOffset..], stat.Group);
        WriteUInt32BigEndian(data[SizeOffset..], stat.Size);
        var id = entry.Id.Bytes;
        id.CopyTo(data[IdOffset..]);

        int at = IdOffset + id.Length;
        int flags = Math.Min(entry.Path.Length, PathLengthMask)
            | (entry.Stage << StageShift)
            | (entry.Has(EntryMarks.AssumeUnchanged) ? AssumeUnchangedFlag : 0);
        if (!entry.Has(ExtendedMarks))
        {
            WriteUInt16BigEndian(data[at..], (ushort)flags);
            return at + FlagsLength;
        }

        int extended = (entry.IsSkipped ? SkipWorktreeFlag : 0)
            | (entry.Has(EntryMarks.IntentToAdd) ? IntentToAddFlag : 0);
        WriteUInt16BigEndian(data[at..], (ushort)(flags | ExtendedFlag));
        WriteUInt16BigEndian(data[(at + FlagsLength)..], (ushort)extended);
        return at + (2 * FlagsLength);
    }

    private void WriteEntries(IndexEntry[] entries, int version, Func<int, StatData>? statOf)
    {
        Signature.CopyTo(buffer);
        WriteInt32BigEndian(buffer.AsSpan(Word), version);
        WriteInt32BigEndian(buffer.AsSpan(2 * Word), entries.Length);
        used = HeaderLength;

        ReadOnlySpan<byte> previous = default;
        for (int place = 0; place < entries.Length; place++)
        {
            ref readonly var entry = ref entries[place];
            var path = entry.Path.Span;
            var data = Room(EntryOverhead + path.Length);
            int at = PutFields(data, entry, statOf?.Invoke(place) ?? entry.Stat);
            int kept = 0;
            if (version == CompressedVersion)
            {
                kept = path.CommonPrefixLength(previous);
                at += IndexNumbers.PutVarint(data[at..], previous.Length - kept);
                previous = path;
            }

            path[kept..].CopyTo(data[at..]);
            at += path.Length - kept;
            WriteUInt64BigEndian(data[at..], 0);
            used += version == CompressedVersion ? at + 1 : Padded(at);
        }
    }

    /// <summary>Writes <paramref name="content"/>, unless it is empty, and empties it.</summary>
    private void WriteExtension(ReadOnlySpan<byte> name, MemoryStream content)
    {
        if (content.Length > 0)
        {
            WriteExtensionHeader(name, (int)content.Length);
            Flush();
            Emit(content.GetBuffer().AsSpan(0, (int)content.Length));
            content.SetLength(0);
        }
    }

    private void WriteExtensionHeader(ReadOnlySpan<byte> name, int length)
    {
        var header = Room(ExtensionHeaderLength);
        name.CopyTo(header);
        WriteInt32BigEndian(header[Word..], length);
        used += ExtensionHeaderLength;
    }

    private Span<byte> Room(int length)
    {
        if (length > buffer.Length - used)
        {
            Flush();
            if (length > buffer.Length)
            {
                buffer = new byte[2 * length];
            }
        }

        return buffer.AsSpan(used);
    }

    private void Flush()
    {
        Emit(buffer.AsSpan(0, used));
        used = 0;
    }

    private void Emit(ReadOnlySpan<byte> data)
    {
        hash?.AppendData(data);
        destination.Write(data);
    }
}
