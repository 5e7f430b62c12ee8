using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using static System.Buffers.Binary.BinaryPrimitives;
using static ParallelCheckout.Index.IndexLayout;

namespace ParallelCheckout.Index;

/// <summary>
/// Reads the header and the entries of one index file; damage is an <see cref="InvalidDataException"/>.
/// The file passes through a small window and only its paths are kept: touching fresh memory costs more than copying.
/// </summary>
internal sealed class EntryParser(Stream file, int idLength)
{
    public const long MaxFileLength = int.MaxValue / 2;

    /// <summary>Version 4 lets a small file name paths whose total length is the square of its own.</summary>
    private const long MaxPathBytes = 2 * MaxFileLength;
    private const int WindowLength = 128 * 1024;
    private const int TypicalPathLength = 48;

    /// <summary>The path, the entry in this index and in the next, and some tables.</summary>
    private const int BytesPerEntryInACommand = 300;

    private readonly long fileLength = file.Length;
    private readonly int flagsOffset = IdOffset + idLength;
    private byte[] window = [];
    private int next;
    private int filled;
    private byte[] paths = [];
    private int pathsUsed;
    private int pathsBlockLength;
    private long pathsAllocated;

    public int Version { get; private set; }

    /// <summary>Where in the file the parser stands.</summary>
    public long Offset => file.Position - (filled - next);

    public IndexEntry[] ReadEntries()
    {
        int count = ReadHeader();
        Host.ExpectLargeArrays((long)count * BytesPerEntryInACommand);
        var entries = new IndexEntry[count];
        pathsBlockLength = entries.Length * TypicalPathLength;
        GitPath previous = default;
        for (int i = 0; i < entries.Length; i++)
        {
            while (!TryParse(ref entries[i], previous))
            {
                Refill();
            }

            previous = entries[i].Path;
        }

        return entries;
    }

    /// <summary>What follows the entries: the extensions and the checksum.</summary>
    public byte[] ReadRest()
    {
        file.Position = Offset;
        next = filled;
        byte[] rest = new byte[fileLength - file.Position];
        file.ReadExactly(rest);
        return rest;
    }

    private static EntryMode ParseMode(uint raw) =>
        (raw >> 12) is 0x4 or 0x8 or 0xA or 0xE
            ? EntryModes.Canonical(raw)
            : throw new InvalidDataException("an entry has an unknown mode");

    private static EntryMarks ParseExtendedFlags(int flags) => (flags & ~(SkipWorktreeFlag | IntentToAddFlag)) != 0
        ? throw new InvalidDataException("an entry has unknown flags")
        : ((flags & SkipWorktreeFlag) != 0 ? EntryMarks.SkipWorktree : 0)
            | ((flags & IntentToAddFlag) != 0 ? EntryMarks.IntentToAdd : 0);

    private static Timestamp ParseTime(ReadOnlySpan<byte> data) =>
        new(ReadUInt32BigEndian(data), ReadUInt32BigEndian(data[Word..]));

    private int ReadHeader()
    {
        window = GC.AllocateUninitializedArray<byte>((int)Math.Min(fileLength, WindowLength));
        filled = file.ReadAtLeast(window, window.Length, throwOnEndOfStream: false);
        if (filled < HeaderLength + idLength || !window.AsSpan().StartsWith(Signature))
        {
            throw new InvalidDataException("it has no index header");
        }

        Version = ReadInt32BigEndian(window.AsSpan(Word));
        if (Version is < OldestVersion or > CompressedVersion)
        {
            throw new InvalidDataException(
                $"its version is {Version}, and only {OldestVersion} to {CompressedVersion} are known");
        }

        uint count = ReadUInt32BigEndian(window.AsSpan(2 * Word));
        if (count > fileLength / (flagsOffset + FlagsLength))
        {
            throw new InvalidDataException($"it is too short for its {count} entries");
        }

        next = HeaderLength;
        return (int)count;
    }

    private void Refill()
    {
        var pending = window.AsSpan(next, filled - next);
        if (file.Position >= fileLength)
        {
            throw new InvalidDataException("it ends inside an entry");
        }

        if (pending.Length == window.Length)
        {
            window = new byte[2 * window.Length];
        }

        pending.CopyTo(window);
        next = 0;
        filled = pending.Length + file.ReadAtLeast(window.AsSpan(pending.Length), 1);
    }

    /// <summary>False when the window does not hold the whole entry.</summary>
    private bool TryParse(ref IndexEntry entry, GitPath previous)
    {
        ReadOnlySpan<byte> data = window.AsSpan(next, filled - next);
        int at = flagsOffset + FlagsLength;
        if (data.Length < at + FlagsLength)
        {
            return false;
        }

        int flags = ReadUInt16BigEndian(data[flagsOffset..]);
        var marks = (flags & AssumeUnchangedFlag) != 0 ? EntryMarks.AssumeUnchanged : EntryMarks.None;
        if ((flags & ExtendedFlag) != 0)
        {
            marks |= ParseExtendedFlags(ReadUInt16BigEndian(data[at..]));
            at += FlagsLength;
        }

        int kept = 0;
        if (Version == CompressedVersion && !TryParseKept(data, ref at, previous.Length, out kept))
        {
            return false;
        }

        int stored = data[at..].IndexOf((byte)0);
        int length = Version == CompressedVersion ? at + stored + 1 : Padded(at + stored);
        if (stored < 0 || length > data.Length)
        {
            return false;
        }

        if (Math.Min(kept + stored, PathLengthMask) != (flags & PathLengthMask))
        {
            throw new InvalidDataException("a path does not have its recorded length");
        }

        entry.Path = Keep(previous.Span[..kept], data.Slice(at, stored));
        entry.Stat = new StatData(
            ParseTime(data[ChangedOffset..]),
            ParseTime(data[ModifiedOffset..]),
            ReadUInt32BigEndian(data[DeviceOffset..]),
            ReadUInt32BigEndian(data[InodeOffset..]),
            ReadUInt32BigEndian(data[UserOffset..]),
            ReadUInt32BigEndian(data[GroupOffset..]),
            ReadUInt32BigEndian(data[SizeOffset..]));
        entry.Mode = ParseMode(ReadUInt32BigEndian(data[ModeOffset..]));
        entry.Marks = marks;
        entry.Stage = (byte)((flags >> StageShift) & StageMask);
        entry.Id = new ObjectId(data[IdOffset..flagsOffset]);
        next += length;
        return true;
    }

    /// <summary>
    /// Reads how many bytes to drop from the previous path: seven bits a byte, and each further byte adds one first.
    /// </summary>
    private static bool TryParseKept(ReadOnlySpan<byte> data, ref int at, int previousLength, out int kept)
    {
        for (long dropped = -1; at < data.Length;)
        {
            byte digit = data[at++];
            dropped = ((dropped + 1) << 7) + (digit & 0x7F);
            if (dropped > previousLength)
            {
                throw new InvalidDataException("a path drops more bytes than the path before it has");
            }

            if (digit < 0x80)
            {
                kept = previousLength - (int)dropped;
                return true;
            }
        }

        kept = 0;
        return false;
    }

    private GitPath Keep(ReadOnlySpan<byte> head, ReadOnlySpan<byte> tail)
    {
        int length = head.Length + tail.Length;
        if (length > paths.Length - pathsUsed)
        {
            int blockLength = Math.Max(pathsBlockLength, length);
            pathsAllocated += blockLength;
            if (pathsAllocated > MaxPathBytes)
            {
                throw new InvalidDataException("its paths are longer than the limit of 2 GiB in all");
            }

            paths = GC.AllocateUninitializedArray<byte>(blockLength);
            pathsUsed = 0;
        }

        head.CopyTo(paths.AsSpan(pathsUsed));
        tail.CopyTo(paths.AsSpan(pathsUsed + head.Length));
        pathsUsed += length;
        return new GitPath(paths, pathsUsed - length, length);
    }
}
