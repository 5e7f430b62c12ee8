using System.Globalization;
using System.Security.Cryptography;
using System.Text;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Conversion.Lfs;

/// <summary>The blob that stands for a large file: https://github.com/git-lfs/git-lfs/blob/main/docs/spec.md.</summary>
/// <param name="Oid">The SHA-256 of the content, in lower-case hex.</param>
/// <param name="Size">Its length in bytes.</param>
internal sealed record LfsPointer(string Oid, long Size)
{
    private const int SizeLimit = 1024;
    private const string Version = "version https://git-lfs.github.com/spec/v1";
    private const string OidKey = "oid sha256:";
    private const string SizeKey = "size ";

    /// <summary>
    /// Whether git-lfs might take content that starts so for a pointer. Where it might and <see cref="Parse"/> does
    /// not, as with an extension or an old version, the file is left to git-lfs.
    /// </summary>
    public static bool Resembles(ReadOnlySpan<byte> start)
    {
        start = start[..Math.Min(start.Length, SizeLimit)];
        return start.IndexOf("version http"u8) >= 0 && start.IndexOf("oid sha256:"u8) >= 0;
    }

    /// <summary>Reads a pointer without extensions, with either line ending.</summary>
    public static LfsPointer? Parse(ReadOnlySpan<byte> content)
    {
        string text = content.Length < SizeLimit ? Encoding.UTF8.GetString(content) : "";
        return Array.ConvertAll(text.Split('\n'), line => line.TrimEnd('\r'))
                is [Version, var id, var size, .. var rest]
            && After(OidKey, id) is { Length: 64 } oid && oid.All(char.IsAsciiHexDigitLower)
            && long.TryParse(After(SizeKey, size), NumberStyles.None, null, out long length) && length > 0
            && rest.All(string.IsNullOrWhiteSpace)
                ? new LfsPointer(oid, length)
                : null;

        static string? After(string key, string line) =>
            line.StartsWith(key, StringComparison.Ordinal) ? line[key.Length..] : null;
    }

    /// <summary>What git-lfs's clean filter makes of a file with this start; null when only git-lfs can tell.</summary>
    public static byte[]? Clean(ReadOnlySpan<byte> start, Blob content, CancellationToken cancellation)
    {
        if (start.IsEmpty || Parse(start) is not null)
        {
            return start.ToArray();
        }

        if (Resembles(start))
        {
            return null;
        }

        using var hash = IncrementalHash.CreateHash(HashAlgorithmName.SHA256);
        Chunks.Hash(content, hash, cancellation);
        return new LfsPointer(Convert.ToHexStringLower(hash.GetHashAndReset()), content.Length).Encode();
    }

    public byte[] Encode() => Encoding.ASCII.GetBytes($"{Version}\n{OidKey}{Oid}\n{SizeKey}{Size}\n");
}
