using System.Buffers;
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

    private static readonly SearchValues<char> HexDigits = SearchValues.Create("0123456789abcdef");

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
        ReadOnlySpan<char> rest = content.Length < SizeLimit ? Encoding.UTF8.GetString(content) : default;
        return TakeLine(ref rest, Version, out var more) && more.IsEmpty
            && TakeLine(ref rest, OidKey, out var oid) && oid.Length == 64 && !oid.ContainsAnyExcept(HexDigits)
            && TakeLine(ref rest, SizeKey, out var size)
            && long.TryParse(size, NumberStyles.None, null, out long length)
            && length > 0
            && rest.IsWhiteSpace()
                ? new LfsPointer(oid.ToString(), length)
                : null;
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

    private static bool TakeLine(scoped ref ReadOnlySpan<char> rest, string key, out ReadOnlySpan<char> value)
    {
        int end = rest.IndexOf('\n');
        var line = (end < 0 ? rest : rest[..end]).TrimEnd('\r');
        rest = end < 0 ? default : rest[(end + 1)..];
        value = line[Math.Min(key.Length, line.Length)..];
        return line.StartsWith(key, StringComparison.Ordinal);
    }
}
