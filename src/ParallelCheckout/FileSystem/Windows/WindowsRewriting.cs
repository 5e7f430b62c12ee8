using System.Buffers.Binary;
using System.Runtime.InteropServices;
using System.Text;
using static ParallelCheckout.FileSystem.Windows.NtDll;

namespace ParallelCheckout.FileSystem.Windows;

/// <summary>Decides whether a file, opened with no sharing, may be written over with nobody the wiser.</summary>
internal static unsafe partial class WindowsRewriting
{
    public const uint Access = FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_READ_ATTRIBUTES | READ_CONTROL;

    private const uint READ_CONTROL = 0x20000;

    /// <summary>A new file has the first, and takes the second from its folder.</summary>
    private const FileAttributes Usual =
        FileAttributes.Archive | FileAttributes.NotContentIndexed | FileAttributes.Normal;

    private const int TokenUser = 1, TokenOwner = 4;

    /// <summary>What an elevated administrator creates belongs to the group.</summary>
    private static readonly byte[]?[] OurNames = [ReadOwnSid(TokenUser), ReadOwnSid(TokenOwner)];

    /// <summary>
    /// Empties the file, unless it is in use, is not the file that was <paramref name="seen"/>, or differs in any way
    /// from one created with <paramref name="attributes"/>.
    /// </summary>
    public static bool Claim(nint handle, GitPath path, in StatData seen, FileAttributes attributes)
    {
        if (new NtFile(handle).Describe(out var facts, out _) != NtStatus.Success)
        {
            return false;
        }

        bool isTheOneSeen = WindowsFormats.Stat(facts.CreationTime, facts.LastWriteTime, facts.EndOfFile) == seen
            && IsSpelled(handle, path);
        bool isPlain = (facts.Attributes & ~Usual) == (attributes & ~Usual);
        if (!isTheOneSeen || !isPlain || !HasOneName(handle) || HasOtherData(handle) || !HasSecurityOfNewFile(handle))
        {
            return false;
        }

        // No sharing mode sees a mapping whose handle is closed. Only the refusal to cut the file does.
        return SetLength(handle, 0) == NtStatus.Success;
    }

    public static NtStatus SetLength(nint handle, long length)
    {
        const int FileEndOfFileInformation = 20;
        return Set(handle, FileEndOfFileInformation, &length, sizeof(long));
    }

    /// <summary>
    /// Whether a self-relative SECURITY_DESCRIPTOR ([MS-DTYP] 2.4.6) names the owner, and grants only what the file
    /// got from its folder.
    /// </summary>
    public static bool IsInheritedAndOwnedBy(ReadOnlySpan<byte> descriptor, ReadOnlySpan<byte> owner)
    {
        const int Control = 2, OwnerOffset = 4, ListOffset = 16, EntryCount = 4, FirstEntry = 8;
        const int MarksInherited = 0x400, Protected = 0x1000, InheritedEntry = 0x10;
        int control = BinaryPrimitives.ReadUInt16LittleEndian(descriptor[Control..]);
        int ownerAt = BinaryPrimitives.ReadInt32LittleEndian(descriptor[OwnerOffset..]);
        int listAt = BinaryPrimitives.ReadInt32LittleEndian(descriptor[ListOffset..]);
        if (ownerAt == 0 || !descriptor[ownerAt..].StartsWith(owner) || (control & Protected) != 0)
        {
            return false;
        }

        // Setting an entry by hand turns the marks on.
        if (listAt == 0 || (control & MarksInherited) == 0)
        {
            return true;
        }

        var entry = descriptor[(listAt + FirstEntry)..];
        for (int left = BinaryPrimitives.ReadUInt16LittleEndian(descriptor[(listAt + EntryCount)..]); left > 0; left--)
        {
            // An entry starts with its type, its flags and its length.
            if ((entry[1] & InheritedEntry) == 0)
            {
                return false;
            }

            entry = entry[BinaryPrimitives.ReadUInt16LittleEndian(entry[2..])..];
        }

        return true;
    }

    /// <summary>A new file would get the name's case from the index, and never answer to a short name alone.</summary>
    private static bool IsSpelled(nint handle, GitPath path)
    {
        // Both give a length in bytes and the path. Only the first promises long names, and Wine lacks it.
        const int FileNormalizedNameInformation = 48, FileNameInformation = 9, Longest = 4096;
        byte* answer = stackalloc byte[Longest];
        var status = Query(handle, FileNormalizedNameInformation, answer, Longest);
        if (status.IsUnsupported())
        {
            status = Query(handle, FileNameInformation, answer, Longest);
        }

        return status == NtStatus.Success
            && new ReadOnlySpan<char>(answer + sizeof(int), *(int*)answer / sizeof(char))
                .EndsWith($"\\{Encoding.UTF8.GetString(path.Name)}", StringComparison.Ordinal);
    }

    private static bool HasOneName(nint handle)
    {
        // FILE_STANDARD_INFORMATION, in 32-bit words.
        const int FileStandardInformation = 5, NumberOfLinks = 4, Words = 6;
        uint* standard = stackalloc uint[Words];
        return Query(handle, FileStandardInformation, standard, Words * sizeof(uint)) == NtStatus.Success
            && standard[NumberOfLinks] == 1;
    }

    /// <summary>
    /// Named streams, such as the mark of a download, and extended attributes, where WSL keeps modes.
    /// </summary>
    private static bool HasOtherData(nint handle)
    {
        // The buffer holds the unnamed stream's FILE_STREAM_INFORMATION, and overflows with a second.
        const int FileEaInformation = 7, FileStreamInformation = 22, OneStreamWords = 5;
        long* streams = stackalloc long[OneStreamWords];
        var status = Query(handle, FileStreamInformation, streams, OneStreamWords * sizeof(long));
        uint attributeBytes = 0;
        _ = Query(handle, FileEaInformation, &attributeBytes, sizeof(uint));
        return attributeBytes != 0 || (status != NtStatus.Success && !status.IsUnsupported());
    }

    private static bool HasSecurityOfNewFile(nint handle)
    {
        const int OwnerAndAccessList = 1 | 4, Longest = 2048;
        byte* descriptor = stackalloc byte[Longest];
        int length;
        if (NtQuerySecurityObject(handle, OwnerAndAccessList, descriptor, Longest, &length) != NtStatus.Success)
        {
            return false;
        }

        return Array.Exists(
            OurNames, us => us is not null && IsInheritedAndOwnedBy(new ReadOnlySpan<byte>(descriptor, Longest), us));
    }

    private static byte[]? ReadOwnSid(int kind)
    {
        const int ThisProcessToken = -4, Longest = 128;
        byte* answer = stackalloc byte[Longest];
        int length;
        if (NtQueryInformationToken(ThisProcessToken, kind, answer, Longest, &length) != NtStatus.Success)
        {
            return null;
        }

        // The answer points at a SID: eight bytes, the second of which counts the words that follow.
        byte* owner = *(byte**)answer;
        return new ReadOnlySpan<byte>(owner, 8 + (sizeof(uint) * owner[1])).ToArray();
    }

    [LibraryImport("ntdll.dll")]
    private static partial NtStatus NtQuerySecurityObject(nint handle, int parts, byte* buffer, int size, int* length);

    [LibraryImport("ntdll.dll")]
    private static partial NtStatus NtQueryInformationToken(nint token, int kind, byte* buffer, int size, int* length);
}
