namespace ParallelCheckout.FileSystem.Unix;

internal enum OpenFor
{
    /// <summary>The root folder, which may be reached through links.</summary>
    Root,

    /// <summary>A folder that later calls are relative to.</summary>
    Passing,
    Listing,

    /// <summary>Does not wait, should the name turn out to be a pipe.</summary>
    Reading,

    /// <summary>Exclusively.</summary>
    Creating,
}

/// <summary>
/// What differs between Linux and macOS: constants, structure layouts and a few calls.
/// A call returns its result or a negated error number, and never fails for being interrupted.
/// </summary>
internal abstract unsafe class Kernel
{
    /// <summary>Holds a <c>struct stat</c> of every supported system.</summary>
    protected const int StatBytes = 144;

    public static Kernel Current { get; } = OperatingSystem.IsMacOS() ? new DarwinKernel() : new LinuxKernel();

    public abstract int RemoveFolderFlag { get; }

    /// <summary>The offset of <c>d_type</c> in a <c>struct dirent</c>. The name follows it.</summary>
    public abstract int EntryTypeOffset { get; }

    /// <summary>The type bits of a mode, which are also the values of <c>d_type</c>.</summary>
    public static FileKind KindOf(int type) => type switch
    {
        4 => FileKind.Folder,
        8 => FileKind.File,
        10 => FileKind.Link,
        _ => FileKind.Other,
    };

    public abstract Errno Translate(int number);

    /// <summary>Does not follow a link in the last component, except for <see cref="OpenFor.Root"/>.</summary>
    public abstract int Open(int folder, byte* name, OpenFor purpose, int mode = 0);

    /// <summary>
    /// Opens a path of many components in one call, through no link. Fails where the kernel has no such call.
    /// </summary>
    public abstract int OpenBeneath(int folder, byte* path, OpenFor purpose, int mode = 0);

    /// <summary>Describes the name in a folder without following it, or with no name the open file itself.</summary>
    public abstract int Stat(int file, byte* name, out FileStatus status, out FileId id);

    public abstract int RenameExclusive(int fromFolder, byte* from, int toFolder, byte* to);

    public abstract StorageKind Probe(string path);

    public virtual nint OpenListing(int folder) => Libc.fdopendir(folder);

    public virtual byte* NextEntry(nint listing) => Libc.readdir(listing);

    /// <summary>
    /// The times point at a <c>struct timespec</c> each, and the owner at a user id followed by a group id.
    /// </summary>
    protected static FileStatus Describe(int mode, long length, FileId id, byte* owner, byte* modified, byte* changed)
    {
        const int OwnerExecute = 0x40;
        var kind = KindOf(mode >> 12);
        var stat = new StatData(
            Time(changed),
            Time(modified),
            (uint)id.Volume,
            (uint)id.Number,
            ((uint*)owner)[0],
            ((uint*)owner)[1],
            StatData.SizeField(length));
        return new FileStatus(kind, kind == FileKind.File && (mode & OwnerExecute) != 0, length, stat);
    }

    private static Timestamp Time(byte* timespec) => new((uint)((long*)timespec)[0], (uint)((long*)timespec)[1]);
}
