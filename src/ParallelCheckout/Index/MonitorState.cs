using System.Collections;
using System.Text;

namespace ParallelCheckout.Index;

/// <summary>
/// A token of the file system monitor, and the entries whose files git had not found clean by then:
/// https://git-scm.com/docs/gitformat-index#_file_system_monitor_cache
/// The token is kept as it is, so the monitor will tell git of every file that has been touched since, by anyone.
/// </summary>
internal sealed class MonitorState(ReadOnlyMemory<byte> versionAndToken, IndexEntry[] entries, BitArray dirty)
{
    private const int TimeVersion = 1;
    private const int TextVersion = 2;

    /// <summary>Null for the first version of the protocol, in which it is a time.</summary>
    public string? Token => versionAndToken.Span is [0, 0, 0, TextVersion, .. var text, 0]
        ? Encoding.UTF8.GetString(text)
        : null;

    /// <summary>Null for malformed data: it is only a cache.</summary>
    /// <param name="entries">The entries as they are stored, in which a sparse folder is one.</param>
    public static MonitorState? Parse(ExtensionParser parser, IndexEntry[] entries)
    {
        var start = parser;
        bool hasToken = parser.TryWord(out uint version) && version switch
        {
            TimeVersion => parser.TryBytes(sizeof(long), out _),
            TextVersion => parser.TryText('\0', out _),
            _ => false,
        };
        var versionAndToken = parser.TakenSince(start);
        return hasToken && parser.TryWord(out _) && Ewah.TryRead(ref parser, entries.Length, out var dirty)
            ? new MonitorState(versionAndToken, entries, dirty)
            : null;
    }

    /// <summary>By place in another index, in which only an entry that has not changed can be clean.</summary>
    public BitArray DirtyAmong(IndexEntry[] next)
    {
        var nextDirty = new BitArray(next.Length, defaultValue: true);
        for (int from = 0, to = 0; from < entries.Length && to < next.Length;)
        {
            int order = entries[from].Path.CompareTo(next[to].Path);
            if (order == 0 && !dirty[from] && IsSame(entries[from], next[to]))
            {
                nextDirty[to] = false;
            }

            from += order <= 0 ? 1 : 0;
            to += order >= 0 ? 1 : 0;
        }

        return nextDirty;
    }

    /// <summary>Writes the state for the next index.</summary>
    public void WriteTo(Stream destination, IndexEntry[] next)
    {
        using var bitmap = new MemoryStream();
        Ewah.Write(bitmap, DirtyAmong(next));
        destination.Write(versionAndToken.Span);
        destination.WriteWord((int)bitmap.Length);
        bitmap.WriteTo(destination);
    }

    private static bool IsSame(in IndexEntry old, in IndexEntry next) =>
        old.IsSameKind(next) && old.Id == next.Id && old.Stat == next.Stat;
}
