using System.Buffers;
using System.Text;
using static ParallelCheckout.FileSystem.Windows.NtDll;

namespace ParallelCheckout.FileSystem.Windows;

/// <summary>What a rename does when another file has the new name.</summary>
internal enum NameInUse
{
    Fail,
    Replace,
}

/// <summary>
/// A file or folder and what can be done to it. If it could not be opened, each request fails for that reason.
/// Disposing closes it.
/// </summary>
internal readonly unsafe ref struct NtFile(nint handle, NtStatus opened = NtStatus.Success)
{
    public nint Handle => handle;

    public NtStatus Status => opened;

    public bool IsOpen => opened == NtStatus.Success;

    public NtStatus Describe(out FileFacts facts, out FileKind kind)
    {
        FileFacts found = default;
        uint* attributesAndTag = stackalloc uint[] { 0, 0 };
        var status = Query(FileNetworkOpenInformation, &found, sizeof(FileFacts));
        if ((found.Attributes & FileAttributes.ReparsePoint) != 0)
        {
            _ = Query(FileAttributeTagInformation, attributesAndTag, 2 * sizeof(uint));
        }

        (facts, kind) = (found, WindowsFormats.KindOf(found.Attributes, attributesAndTag[1]));
        return status;
    }

    /// <summary>ReFS needs all 128 bits of the number. FAT and older servers have only 64.</summary>
    public FileId? Identity()
    {
        ulong* wide = stackalloc ulong[3];
        if (Query(FileIdInformation, wide, 3 * sizeof(ulong)) == NtStatus.Success)
        {
            return new FileId(wide[0], wide[1], wide[2]);
        }

        // BY_HANDLE_FILE_INFORMATION, in 32-bit words.
        const int VolumeSerial = 7, IndexHigh = 11, IndexLow = 12, Words = 13;
        uint* narrow = stackalloc uint[Words];
        return Kernel32.GetFileInformationByHandle(handle, narrow) == 0
            ? null
            : new FileId(narrow[VolumeSerial], ((ulong)narrow[IndexHigh] << 32) | narrow[IndexLow]);
    }

    /// <summary>
    /// Frees the name as this handle closes, even if others are open. FAT and shares do not support it.
    /// </summary>
    public NtStatus DeleteAtOnce()
    {
        const uint Delete = 1, PosixSemantics = 2, IgnoreReadOnly = 0x10;
        uint flags = Delete | PosixSemantics | IgnoreReadOnly;
        return Set(FileDispositionInformationEx, &flags, sizeof(uint));
    }

    /// <summary>Frees the name when the last handle closes. It fails on a read-only file.</summary>
    public NtStatus DeleteOnLastClose()
    {
        byte delete = 1;
        return Set(FileDispositionInformation, &delete, 1);
    }

    public NtStatus SetAttributes(FileAttributes attributes)
    {
        // 0 would mean "no change".
        var basic = new BasicInformation { Attributes = attributes | FileAttributes.Normal };
        return Set(FileBasicInformation, &basic, sizeof(BasicInformation));
    }

    /// <summary>
    /// The status that a written file will have once it is closed; null if that cannot be known. Closing would stamp it
    /// with a new time, unless one has been set.
    /// </summary>
    public FileStatus? Settle()
    {
        var status = Describe(out var facts, out var kind);
        var basic = new BasicInformation { LastWriteTime = facts.LastWriteTime };
        return status == NtStatus.Success
            && Set(FileBasicInformation, &basic, sizeof(BasicInformation)) == NtStatus.Success
                ? WindowsFormats.Status(kind, facts.CreationTime, facts.LastWriteTime, facts.EndOfFile)
                : null;
    }

    /// <summary>Takes an absolute name in the native API's spelling.</summary>
    public NtStatus Rename(string nativePath, NameInUse inUse)
    {
        const uint ReplaceIfExists = 1, PosixSemantics = 2, IgnoreReadOnly = 0x40;
        if (inUse == NameInUse.Fail)
        {
            return Rename(FileRenameInformation, 0, nativePath);
        }

        // This replaces even an open file, if its holder allows deletion. FAT and shares do not support it.
        var status = Rename(FileRenameInformationEx, ReplaceIfExists | PosixSemantics | IgnoreReadOnly, nativePath);
        return status.IsUnsupported() ? Rename(FileRenameInformation, ReplaceIfExists, nativePath) : status;
    }

    public NtStatus ReadLink(out byte[] target)
    {
        const int LargestReparseData = 16384;
        byte* data = stackalloc byte[LargestReparseData];
        IoStatus io = default;
        var status = IsOpen
            ? NtFsControlFile(handle, 0, 0, 0, &io, FSCTL_GET_REPARSE_POINT, null, 0, data, LargestReparseData)
            : opened;
        target = status == NtStatus.Success
            ? WindowsFormats.LinkTarget(new ReadOnlySpan<byte>(data, (int)io.Information))
            : [];
        return status;
    }

    /// <summary>Reads a folder in batches of 64 KiB, the most that every file server takes.</summary>
    public NtStatus ReadEntries(List<FolderEntry> entries)
    {
        const int BatchBytes = 65536;
        byte[] batch = ArrayPool<byte>.Shared.Rent(BatchBytes);
        try
        {
            fixed (byte* start = batch)
            {
                NtStatus status;
                IoStatus io;
                while ((status = NtQueryDirectoryFile(
                    handle, 0, 0, 0, &io, start, BatchBytes, FileFullDirectoryInformation, 0, null,
                    0)) == NtStatus.Success)
                {
                    AddEntries(start, entries);
                }

                return status is NtStatus.NoMoreFiles or NtStatus.NoSuchFile ? NtStatus.Success : status;
            }
        }
        finally
        {
            ArrayPool<byte>.Shared.Return(batch);
        }
    }

    public void Dispose() => _ = IsOpen ? NtClose(handle) : opened;

    private NtStatus Query(int kind, void* buffer, int length) =>
        IsOpen ? NtQueryInformationFile(handle, out _, buffer, length, kind) : opened;

    private NtStatus Set(int kind, void* buffer, int length) =>
        IsOpen ? NtSetInformationFile(handle, out _, buffer, length, kind) : opened;

    private NtStatus Rename(int kind, uint flags, string nativePath)
    {
        // FILE_RENAME_INFORMATION: the flags, a handle that is left 0, then the length and the name.
        int lengthOffset = 2 * sizeof(nint), nameOffset = lengthOffset + sizeof(int);
        byte[] request = new byte[nameOffset + (2 * nativePath.Length) + sizeof(int)];
        int length = Encoding.Unicode.GetBytes(nativePath, request.AsSpan(nameOffset));
        fixed (byte* start = request)
        {
            *(uint*)start = flags;
            *(int*)(start + lengthOffset) = length;
            return Set(kind, start, request.Length);
        }
    }

    private static void AddEntries(byte* entry, List<FolderEntry> entries)
    {
        // FILE_FULL_DIR_INFORMATION. For a reparse point the EaSize field holds the tag.
        const int Created = 8, Written = 24, Length = 40, Attributes = 56, NameLength = 60, EaSize = 64, Name = 68;
        for (uint next = 1; next != 0; entry += next)
        {
            next = *(uint*)entry;
            string name = new((char*)(entry + Name), 0, *(int*)(entry + NameLength) / sizeof(char));
            if (name is not ("." or ".."))
            {
                var kind = WindowsFormats.KindOf(*(FileAttributes*)(entry + Attributes), *(uint*)(entry + EaSize));
                var status = WindowsFormats.Status(
                    kind, *(long*)(entry + Created), *(long*)(entry + Written), *(long*)(entry + Length));
                entries.Add(
                    new(Encoding.UTF8.GetBytes(name), kind) { Status = kind == FileKind.File ? status : default });
            }
        }
    }
}
