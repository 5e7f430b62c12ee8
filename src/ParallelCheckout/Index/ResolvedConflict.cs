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
internal sealed record ResolvedConflict(GitPath Path, IndexEntry[] Stages)
{
    private const int StageCount = 3;

    /// <summary>Malformed data counts as no record, as it does for git.</summary>
    public static ResolvedConflict[] Parse(ExtensionParser parser)
    {
        var conflicts = new List<ResolvedConflict>();
        while (parser.TryText('\0', out var path))
        {
            if (ParseStages(ref parser, path) is not { } stages)
            {
                return [];
            }

            conflicts.Add(new(path, stages));
        }

        return [.. conflicts];
    }

    /// <summary>The earlier records, and one for each path that was unmerged and is no longer.</summary>
    public static IEnumerable<ResolvedConflict> After(GitIndex previous, IndexEntry[] entries) => previous.Unmerged
        .GroupBy(entry => entry.Path, (path, stages) => new ResolvedConflict(path, [.. stages]))
        .UnionBy(previous.Resolved, conflict => conflict.Path)
        .Where(conflict => entries.At(conflict.Path).Stage == 0)
        .OrderBy(conflict => conflict.Path);

    public void WriteTo(Stream destination)
    {
        var modes = Enumerable.Range(1, StageCount)
            .Select(stage => Convert.ToString((int)Array.Find(Stages, entry => entry.Stage == stage).Mode, 8));
        destination.Write(Path.Span);
        destination.Write(Encoding.ASCII.GetBytes($"\0{string.Join('\0', modes)}\0"));
        Array.ForEach(Stages, entry => destination.Write(entry.Id.Bytes));
    }

    private static IndexEntry[]? ParseStages(ref ExtensionParser parser, GitPath path)
    {
        var stages = new IndexEntry[StageCount];
        for (byte stage = 1; stage <= StageCount; stage++)
        {
            if (!parser.TryText('\0', out var octal)
                || octal.Length is 0 or > 6
                || octal.Span.ContainsAnyExceptInRange((byte)'0', (byte)'7'))
            {
                return null;
            }

            var mode = (EntryMode)Convert.ToInt32(octal.ToText(), 8);
            stages[stage - 1] = new() { Path = path, Stage = stage, Mode = mode };
        }

        stages = Array.FindAll(stages, entry => entry.Mode != EntryMode.None);
        foreach (ref var entry in stages.AsSpan())
        {
            if (!parser.TryId(out entry.Id))
            {
                return null;
            }
        }

        return stages;
    }
}
