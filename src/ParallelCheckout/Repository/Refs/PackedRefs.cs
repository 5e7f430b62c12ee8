using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Repository.Refs;

/// <summary>Searches the packed-refs file, whose lines are an id, a space and a name. No name holds a space.</summary>
internal sealed class PackedRefs(string file)
{
    private const int Sha1Digits = 40, Sha256Digits = 64;

    private Content? last;

    public ObjectId Find(string name) =>
        name.StartsWith("refs/", StringComparison.Ordinal)
            ? List(name).Find(found => found.Name == name)?.Id ?? default
            : default;

    public List<Ref> List(string prefix)
    {
        ReadOnlySpan<byte> rest = Load();
        byte[] wanted = Encoding.UTF8.GetBytes(" " + prefix);
        List<Ref> refs = [];
        while (rest.IndexOf(wanted) is >= 0 and var space)
        {
            string id = Encoding.ASCII.GetString(rest[(rest[..space].LastIndexOf((byte)'\n') + 1)..space]);
            int length = rest[space..].IndexOf((byte)'\n');
            if (length < 0 || !ObjectId.TryParse(id, out var parsed))
            {
                throw Damaged();
            }

            refs.Add(new Ref(Encoding.UTF8.GetString(rest[(space + 1)..(space + length)]), parsed));
            rest = rest[(space + length)..];
        }

        return refs;
    }

    /// <summary>A ref's line, or the one after a tag's that names its commit.</summary>
    private static bool IsRecord(ReadOnlySpan<byte> line) =>
        (line.StartsWith((byte)'^') ? line.Length - 1 : line.IndexOf((byte)' ')) is Sha1Digits or Sha256Digits;

    private CheckoutException Damaged() =>
        CheckoutException.Fatal($"'{file}' is damaged; 'git refs verify' says where.");

    /// <summary>Like git, this reads only the ends of a file that says it is sorted.</summary>
    private byte[] Checked(byte[] content)
    {
        if (content is not ([] or [.., (byte)'\n']))
        {
            throw Damaged();
        }

        ReadOnlySpan<byte> lines = content;
        if (lines.StartsWith("# pack-refs with:"u8))
        {
            int end = lines.IndexOf((byte)'\n');
            bool isSorted = lines[..end].IndexOf(" sorted"u8) >= 0;
            lines = lines[(Math.Max(end, isSorted ? lines[..^1].LastIndexOf((byte)'\n') : 0) + 1)..];
        }

        for (; lines.IndexOf((byte)'\n') is >= 0 and int length; lines = lines[(length + 1)..])
        {
            if (!IsRecord(lines[..length]))
            {
                throw Damaged();
            }
        }

        return content;
    }

    /// <summary>One command looks up a dozen names, and the file can hold a million.</summary>
    private byte[] Load()
    {
        var now = new FileInfo(file);
        if (!now.Exists)
        {
            return [];
        }

        var known = last;
        bool isCurrent = known is not null && known.Written == now.LastWriteTimeUtc && known.Bytes.Length == now.Length;
        return (last = isCurrent
            ? known!
            : new Content(Checked(OwnFiles.Read(file, OwnFiles.ListLimitBytes) ?? []), now.LastWriteTimeUtc)).Bytes;
    }

    private sealed record Content(byte[] Bytes, DateTime Written);
}
