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
internal static class IndexWriter
{
    /// <summary>More than an entry takes without its path.</summary>
    private const int EntryOverhead = 128;
    private const EntryMarks ExtendedMarks = EntryMarks.SkipWorktree | EntryMarks.IntentToAdd;

    /// <summary>Stat data is written as given.</summary>
    /// <param name="cone">Makes the index sparse: folders outside it are stored as one entry.</param>
    /// <param name="statOf">The stat data for a place in <paramref name="entries"/>, in place of the entry's.</param>
    public static void Write(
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
        using var output = new HashedOutput(destination, format, config.GetBool("index.skipHash") ?? manyFiles);
        long wanted = previous.Exists
            ? previous.Version
            : VersionOfNewIndex(config) ?? (manyFiles ? CompressedVersion : OldestVersion);
        WriteEntries(output, stored, wanted == CompressedVersion ? CompressedVersion : PlainVersion(stored), statOf);

        using var extension = new MemoryStream();
        tree?.WriteTo(extension);
        WriteExtension(output, CacheTreeName, extension);
        if (resolveUndo == ResolveUndo.Keep && (previous.HasUnmerged || previous.Resolved.Length > 0))
        {
            foreach (var conflict in ResolvedConflict.After(previous, entries))
            {
                conflict.WriteTo(extension);
            }

            WriteExtension(output, ResolveUndoName, extension);
        }

        if (previous.Caches is { } caches)
        {
            var (untracked, monitor) = caches.After(entries, previous.Written);
            untracked?.WriteTo(extension);
            WriteExtension(output, UntrackedName, extension);
            monitor?.WriteTo(extension, stored);
            WriteExtension(output, MonitorName, extension);
        }

        if (isSparse)
        {
            output.Write(SparseName);
            output.Write(0);
        }

        output.End();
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

    private static void WriteEntries(
        HashedOutput output, IndexEntry[] entries, int version, Func<int, StatData>? statOf)
    {
        output.Write(Signature);
        output.Write((uint)version);
        output.Write((uint)entries.Length);

        ReadOnlySpan<byte> previous = default;
        for (int place = 0; place < entries.Length; place++)
        {
            ref readonly var entry = ref entries[place];
            var path = entry.Path.Span;
            var data = output.Room(EntryOverhead + path.Length);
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
            output.Advance(version == CompressedVersion ? at + 1 : Padded(at));
        }
    }

    /// <summary>Writes <paramref name="content"/>, unless it is empty, and empties it.</summary>
    private static void WriteExtension(HashedOutput output, ReadOnlySpan<byte> name, MemoryStream content)
    {
        if (content.Length > 0)
        {
            output.Write(name);
            output.Write((uint)content.Length);
            output.Write(content.GetBuffer().AsSpan(0, (int)content.Length));
            content.SetLength(0);
        }
    }
}
