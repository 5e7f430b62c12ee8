using System.Text;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Index;

/// <summary>
/// What becomes of the record of resolved conflicts. Git keeps it when paths are restored and clears it on a
/// switch or reset.
/// </summary>
internal enum ResolveUndo
{
    Keep,
    Clear,
}

/// <summary>The stages of a conflict that was resolved, from which <c>git checkout -m</c> can bring it back.</summary>
internal sealed class ResolvedConflict(GitPath path)
{
    private const int StageCount = 3;

    private readonly EntryMode[] modes = new EntryMode[StageCount];
    private readonly ObjectId[] ids = new ObjectId[StageCount];

    public GitPath Path => path;

    public IndexEntry[] Stages =>
    [
        .. modes.Select((mode, i) => new IndexEntry { Path = path, Mode = mode, Id = ids[i], Stage = (byte)(i + 1) })
            .Where(entry => entry.Mode != EntryMode.None)
    ];

    /// <summary>Malformed data counts as no record, as it does for git.</summary>
    public static ResolvedConflict[] Parse(ExtensionParser parser)
    {
        var conflicts = new List<ResolvedConflict>();
        while (parser.TryText('\0', out var path))
        {
            var conflict = new ResolvedConflict(path);
            if (!conflict.TryParseStages(ref parser))
            {
                return [];
            }

            conflicts.Add(conflict);
        }

        return [.. conflicts];
    }

    /// <summary>The earlier records, and one for each path that was unmerged and is no longer.</summary>
    public static IEnumerable<ResolvedConflict> After(GitIndex previous, IndexEntry[] entries)
    {
        var conflicts = new Dictionary<GitPath, ResolvedConflict>();
        foreach (var conflict in previous.Resolved.Where(conflict => !IsUnmerged(entries, conflict.Path)))
        {
            conflicts[conflict.Path] = conflict;
        }

        foreach (var stages in previous.Unmerged.GroupBy(entry => entry.Path))
        {
            if (!IsUnmerged(entries, stages.Key))
            {
                var conflict = conflicts[stages.Key] = new ResolvedConflict(stages.Key);
                foreach (var entry in stages)
                {
                    conflict.modes[entry.Stage - 1] = entry.Mode;
                    conflict.ids[entry.Stage - 1] = entry.Id;
                }
            }
        }

        return conflicts.Values.OrderBy(conflict => conflict.Path);
    }

    public void WriteTo(Stream destination)
    {
        destination.Write(Path.Span);
        destination.Write(
            Encoding.ASCII.GetBytes($"\0{string.Concat(modes.Select(mode => Convert.ToString((int)mode, 8) + '\0'))}"));
        foreach (var id in ids)
        {
            destination.Write(id.Bytes);
        }
    }

    private static bool IsUnmerged(IndexEntry[] entries, GitPath path) =>
        GitIndex.Find(entries, path) is >= 0 and int at && entries[at].Stage != 0;

    private bool TryParseStages(ref ExtensionParser parser)
    {
        for (int stage = 0; stage < StageCount; stage++)
        {
            if (!parser.TryText('\0', out var octal)
                || octal.Length is 0 or > 6
                || octal.Span.ContainsAnyExceptInRange((byte)'0', (byte)'7'))
            {
                return false;
            }

            modes[stage] = (EntryMode)Convert.ToInt32(octal.ToText(), 8);
        }

        for (int stage = 0; stage < StageCount; stage++)
        {
            if (modes[stage] != EntryMode.None && !parser.TryId(out ids[stage]))
            {
                return false;
            }
        }

        return true;
    }
}
