namespace ParallelCheckout.FileSystem;

internal readonly record struct Timestamp(uint Seconds, uint Nanoseconds);

/// <summary>What the index remembers of a file, filled in the way this platform's git does.</summary>
internal readonly record struct StatData(
    Timestamp Changed, Timestamp Modified, uint Device, uint Inode, uint User, uint Group, uint Size)
{
    /// <summary>
    /// The low 32 bits, except that 0 is kept for empty files: to git it also means "look at the content".
    /// </summary>
    public static uint SizeField(long length) => length != 0 && (uint)length == 0 ? 0x80000000 : (uint)length;
}

internal enum FileKind : byte
{
    Missing,

    /// <summary>Nothing can be here, because a leading component is a file, a symlink or a junction.</summary>
    Blocked,
    File,

    /// <summary>A symlink or a junction. Cloud placeholders are files and folders.</summary>
    Link,
    Folder,

    /// <summary>A pipe, socket or device.</summary>
    Other,
}

/// <summary>The result of looking at a path without following it.</summary>
internal readonly record struct FileStatus(
    FileKind Kind, bool IsExecutable = false, long Length = 0, StatData Stat = default)
{
    public bool Exists => Kind > FileKind.Blocked;

    public static FileStatus Absent(FileError why) =>
        new(why == FileError.Blocked ? FileKind.Blocked : FileKind.Missing);
}

internal readonly record struct FolderEntry(byte[] Name, FileKind Kind)
{
    /// <summary>Of a regular file, where <see cref="IWorkTree.ListsStatus"/>.</summary>
    public FileStatus Status { get; init; }
}

/// <summary>
/// Equal for two names of one file. The number is in halves, as ReadyToRun skips any method that holds a
/// <see cref="UInt128"/>.
/// </summary>
internal readonly record struct FileId(ulong Volume, ulong Number, ulong NumberHigh = 0);
