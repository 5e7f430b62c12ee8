using System.Buffers;
using System.Globalization;
using System.Text;

namespace ParallelCheckout;

/// <summary>
/// A path as git stores it: bytes, separated by '/', relative to the work tree. The default value is the root.
/// It is a view of a shared buffer, so a million paths need not be a million objects.
/// </summary>
internal readonly struct GitPath(byte[] buffer, int start, int length) : IEquatable<GitPath>, IComparable<GitPath>
{
    public const byte Separator = (byte)'/';

    public GitPath(byte[] bytes)
        : this(bytes, 0, bytes.Length)
    {
    }

    public int Length => length;

    public bool IsRoot => length == 0;

    public ReadOnlySpan<byte> Span => new(buffer, start, length);

    public ReadOnlySpan<byte> Name => Span[(Span.LastIndexOf(Separator) + 1)..];

    public GitPath Parent => Prefix(Math.Max(Span.LastIndexOf(Separator), 0));

    public static bool operator ==(GitPath left, GitPath right) => left.Equals(right);

    public static bool operator !=(GitPath left, GitPath right) => !left.Equals(right);

    public static GitPath From(string text) => new(Encoding.UTF8.GetBytes(text));

    public GitPath Prefix(int byteCount) => new(buffer, start, byteCount);

    /// <summary>
    /// The leading part of this path that is one name longer than <paramref name="folder"/>, which it lies in.
    /// </summary>
    public GitPath StepFrom(GitPath folder) =>
        Span[(folder.Length + 1)..].IndexOf(Separator) is >= 0 and int slash ? Prefix(folder.Length + 1 + slash) : this;

    /// <summary>The folders that this path lies in, from the nearest up, without the root.</summary>
    public IEnumerable<GitPath> Folders()
    {
        for (var folder = Parent; !folder.IsRoot; folder = folder.Parent)
        {
            yield return folder;
        }
    }

    public GitPath Child(ReadOnlySpan<byte> name) => new(IsRoot ? name.ToArray() : [.. Span, Separator, .. name]);

    /// <summary>Whether this path lies below <paramref name="folder"/>, at any depth.</summary>
    public bool IsInside(GitPath folder) =>
        length > folder.Length && (folder.IsRoot || (Span[folder.Length] == Separator && Span.StartsWith(folder.Span)));

    /// <summary>
    /// The way to this path from <paramref name="folder"/>, as git shows it to a user who stands there.
    /// </summary>
    public byte[] RelativeTo(GitPath folder)
    {
        List<byte> way = [];
        for (; !IsInside(folder); folder = folder.Parent)
        {
            way.AddRange("../"u8);
        }

        way.AddRange(Span[(folder.IsRoot ? 0 : folder.Length + 1)..]);
        return [.. way];
    }

    /// <summary>Index order.</summary>
    public int CompareTo(GitPath other) => Span.SequenceCompareTo(other.Span);

    public bool Equals(GitPath other) => Span.SequenceEqual(other.Span);

    public override bool Equals(object? obj) => obj is GitPath other && Equals(other);

    public override int GetHashCode()
    {
        var hash = default(HashCode);
        hash.AddBytes(Span);
        return hash.ToHashCode();
    }

    /// <summary>The path for an API that takes text. Bytes that are not UTF-8 do not survive.</summary>
    public string ToText() => Encoding.UTF8.GetString(Span);

    /// <summary>
    /// The path for a message: quoted, with octal escapes, when it holds anything that could drive a terminal.
    /// </summary>
    public override string ToString()
    {
        var text = new StringBuilder();
        bool quoted = false;
        for (var rest = Span; !rest.IsEmpty;)
        {
            bool valid = Rune.DecodeFromUtf8(rest, out var rune, out int used) == OperationStatus.Done;
            if (valid && !Rune.IsControl(rune))
            {
                text.Append(rune.ToString());
            }
            else
            {
                quoted = true;
                foreach (byte b in rest[..used])
                {
                    text.Append(CultureInfo.InvariantCulture, $"\\{b >> 6}{(b >> 3) & 7}{b & 7}");
                }
            }

            rest = rest[used..];
        }

        return quoted ? $"\"{text}\"" : text.ToString();
    }
}
