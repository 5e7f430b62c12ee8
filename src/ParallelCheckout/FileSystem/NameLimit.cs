using System.Runtime.InteropServices;
using System.Text;
using ParallelCheckout.FileSystem.Unix;

namespace ParallelCheckout.FileSystem;

/// <summary>How long one name may be on a volume.</summary>
internal sealed unsafe partial class NameLimit
{
    /// <summary>
    /// No volume in use has a lower limit than eCryptfs, so a name of this many bytes needs no question.
    /// </summary>
    public const int Lowest = 143;

    private const int Usual = 255;

    private readonly int most = Usual;

    /// <summary>Windows' volumes, shares and macOS count UTF-16 units.</summary>
    private readonly bool countsBytes;

    public NameLimit(string folder, VolumeFamily family)
    {
        countsBytes = family == VolumeFamily.Unix;
        if (OperatingSystem.IsLinux())
        {
            const int _PC_NAME_MAX = 3;
            fixed (byte* path = Libc.CString(folder))
            {
                most = pathconf(path, _PC_NAME_MAX) is > 0 and var limit ? (int)limit : Usual;
            }
        }
    }

    public bool Allows(ReadOnlySpan<byte> name) =>
        (countsBytes ? name.Length : Encoding.UTF8.GetCharCount(name)) <= most;

    public override string ToString() => $"{most} {(countsBytes ? "bytes" : "characters")}";

    [LibraryImport(Libc.Library)]
    private static partial nint pathconf(byte* path, int name);
}
