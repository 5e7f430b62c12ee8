using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Text;
using ParallelCheckout.FileSystem.Unix;

namespace ParallelCheckout.FileSystem;

/// <summary>How long one name may be on a volume.</summary>
internal sealed partial class NameLimit(string folder, VolumeFamily family)
{
    /// <summary>
    /// No volume in use has a lower limit than eCryptfs, so a name of this many bytes needs no question.
    /// </summary>
    public const int Lowest = 143;

    private const int Usual = 255;
    private const int _PC_NAME_MAX = 3;

    private readonly nint most =
        OperatingSystem.IsLinux() && pathconf(folder, _PC_NAME_MAX) is > 0 and var limit ? limit : Usual;

    /// <summary>Windows' volumes, shares and macOS count UTF-16 units.</summary>
    private readonly bool countsBytes = family == VolumeFamily.Unix;

    /// <summary>The name, or a hash in place of one that may leave no room for a short ending.</summary>
    public static string Shortened(string name) => Encoding.UTF8.GetByteCount(name) < Lowest - 8
        ? name
        : Convert.ToHexStringLower(SHA256.HashData(Encoding.UTF8.GetBytes(name)));

    public bool Allows(ReadOnlySpan<byte> name) =>
        (countsBytes ? name.Length : Encoding.UTF8.GetCharCount(name)) <= most;

    public override string ToString() => $"{most} {(countsBytes ? "bytes" : "characters")}";

    [LibraryImport(Libc.Library, StringMarshalling = StringMarshalling.Utf8)]
    private static partial nint pathconf(string path, int name);
}
