using System.Buffers;
using System.Buffers.Binary;
using System.Text;
using System.Text.Unicode;

namespace ParallelCheckout.FileSystem.Windows;

/// <summary>
/// Turns git's names and records into those of Windows and back. Pure, so it is tested on every system.
/// </summary>
internal static class WindowsFormats
{
    /// <summary>The longest name that the native API takes, in UTF-16 units.</summary>
    public const int LongestName = 32766;

    /// <summary>
    /// Writes the path with backslashes and returns its length, or -1 if Windows would take it for something else:
    /// a colon names a stream of another file, a backslash another folder, and only Unicode can be spelled at all.
    /// </summary>
    public static int NativeName(GitPath path, Span<char> name)
    {
        if (path.Span.ContainsAny((byte)':', (byte)'\\')
            || !WorkTrees.StaysInside(path)
            || Utf8.ToUtf16(
                path.Span, name, out _, out int length, replaceInvalidSequences: false) != OperationStatus.Done)
        {
            return -1;
        }

        // File systems differ in how they answer a component that is too long.
        const int LongestComponent = 255;
        foreach (var component in MemoryExtensions.Split<char>(name[..length], '/'))
        {
            if (name[component].Length > LongestComponent)
            {
                return -1;
            }
        }

        name[..length].Replace('/', '\\');
        return length;
    }

    /// <summary>
    /// Only reparse points that stand for another name are links. The rest, such as cloud placeholders,
    /// are what they seem.
    /// </summary>
    public static FileKind KindOf(FileAttributes attributes, uint reparseTag)
    {
        const uint NameSurrogate = 0x20000000;

        // A reparse point that does not tell its tag is not trusted.
        bool isLink = (attributes & FileAttributes.ReparsePoint) != 0
            && (reparseTag == 0 || (reparseTag & NameSurrogate) != 0);
        return isLink ? FileKind.Link : (attributes & FileAttributes.Directory) != 0 ? FileKind.Folder : FileKind.File;
    }

    /// <summary>As Git for Windows records it: the creation time for ctime, and no device, inode or owner.</summary>
    public static StatData Stat(long creationTime, long lastWriteTime, long length) =>
        new(Time(creationTime), Time(lastWriteTime), 0, 0, 0, 0, StatData.SizeField(length));

    public static FileStatus Status(FileKind kind, long creationTime, long lastWriteTime, long length) =>
        new(kind, IsExecutable: false, length, Stat(creationTime, lastWriteTime, length));

    /// <summary>
    /// The target in a REPARSE_DATA_BUFFER ([MS-FSCC] 2.1.2) with forward slashes; empty for an unknown kind of link.
    /// </summary>
    public static byte[] LinkTarget(ReadOnlySpan<byte> data)
    {
        const uint Symlink = 0xA000000C, Junction = 0xA0000003, WslSymlink = 0xA000001D;
        const int NameOffset = 8, NameLength = 10, WslTarget = 12, JunctionNames = 16, SymlinkNames = 20;
        uint tag = BinaryPrimitives.ReadUInt32LittleEndian(data);
        if (tag is not (Symlink or Junction))
        {
            return tag == WslSymlink ? data[WslTarget..].ToArray() : [];
        }

        int start = (tag == Symlink ? SymlinkNames : JunctionNames)
            + BinaryPrimitives.ReadUInt16LittleEndian(data[NameOffset..]);
        string target = Encoding.Unicode
            .GetString(data.Slice(start, BinaryPrimitives.ReadUInt16LittleEndian(data[NameLength..])))
            .Replace('\\', '/');
        return Encoding.UTF8.GetBytes(
            target.StartsWith("/??/UNC/", StringComparison.Ordinal) ? "/" + target[7..]
            : target.StartsWith("/??/", StringComparison.Ordinal) ? target[4..]
            : target);
    }

    private static Timestamp Time(long fileTime)
    {
        const long UnixEpoch = 116444736000000000;
        long ticks = fileTime - UnixEpoch;
        return new Timestamp(
            (uint)(ticks / TimeSpan.TicksPerSecond),
            (uint)(ticks % TimeSpan.TicksPerSecond * TimeSpan.NanosecondsPerTick));
    }
}
