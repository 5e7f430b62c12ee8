using System.Buffers.Binary;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Planning;

namespace ParallelCheckout.Checkout.Journal;

/// <summary>A plan as the journal has it.</summary>
/// <param name="Seen">What the survey had found at each item.</param>
/// <param name="Time">When the journal was written, by the volume's clock.</param>
internal sealed record RecordedPlan(Plan Plan, FileStatus[] Seen, Timestamp Time)
{
    public bool LooksAsSeen(int item, in FileStatus now) =>
        now.Kind == Seen[item].Kind && now.Stat with { Device = 0, User = 0, Group = 0 } == Seen[item].Stat;
}

/// <summary>A journal of any version, read whole.</summary>
internal sealed class StoredJournal
{
    private readonly Timestamp time;
    private readonly Edits edits;
    private readonly List<(PathWork Work, FileStatus Seen)> paths = [];

    private StoredJournal(FieldReader fields, uint version, Timestamp time)
    {
        (this.time, Version) = (time, version);
        Header = version == 1 ? Version1Header.Read(fields) : ReadHeader(fields);
        bool isWholeTree = fields.Flag();
        var changes = fields.List(() => ReadChange(fields, version));
        edits = new Edits([.. changes], LocalChanges.Discard) { IsWholeTree = isWholeTree };
        while (fields.Flag())
        {
            paths.Add((new PathWork(fields.Path(), fields.Item(), fields.Item(), -1, -1), fields.Status()));
        }

        RequireSorted(changes.ConvertAll(change => change.Path));
        RequireSorted(paths.ConvertAll(path => path.Work.Path));
        FieldReader.Require(fields.Text() == JournalWriter.Signature);
    }

    public uint Version { get; }

    public JournalHeader Header { get; }

    /// <exception cref="InvalidDataException">It is damaged, or of a later version.</exception>
    public static StoredJournal Parse(byte[] bytes, Timestamp time)
    {
        try
        {
            using var fields = new FieldReader(new MemoryStream(bytes));
            FieldReader.Require(fields.Text() == JournalWriter.Signature);
            uint version = fields.Number();
            if (version > JournalWriter.Version)
            {
                throw new InvalidDataException($"it has format {version}, from a newer pcheckout");
            }

            uint checksum = BinaryPrimitives.ReadUInt32LittleEndian(bytes.AsSpan(^sizeof(uint)));
            FieldReader.Require(version == 1 || checksum == ChecksumStream.Of(bytes.AsSpan(..^sizeof(uint))));
            return new StoredJournal(fields, version, time);
        }
        catch (Exception error) when (error is IOException or FormatException)
        {
            throw new InvalidDataException("it is cut off or damaged", error);
        }
    }

    /// <summary>The plan, given the index that it starts from.</summary>
    /// <param name="wanted">Which of its paths to keep the work for; all by default.</param>
    public RecordedPlan Over(GitIndex before, Func<GitPath, bool>? wanted = null)
    {
        var (entries, places) = IndexEditor.Apply(before.Entries, edits.Paths);
        var changes = new IndexChange[places.Length];
        for (int e = 0; e < places.Length; e++)
        {
            changes[e] = new IndexChange(edits.Paths[e].Path, places[e].NewCount > 0 ? places[e].New : -1);
            if (edits.Paths[e].Entries is [var only])
            {
                entries[places[e].New].Marks = only.Marks;
            }
        }

        var kept = paths.FindAll(path => wanted?.Invoke(path.Work.Path) ?? true);
        var work = kept.Select(path => path.Work with
        {
            Old = Math.Max(before.Find(path.Work.Path), -1),
            New = Math.Max(GitIndex.Find(entries, path.Work.Path), -1),
        });
        var plan = new Plan(before, edits, new Placement(), entries, changes, [.. work]);
        return new RecordedPlan(plan, [.. kept.Select(path => path.Seen)], time);
    }

    private static JournalHeader ReadHeader(FieldReader fields) => new(
        fields.Text(),
        new JournalSettings(fields.Texts(), fields.Texts()),
        fields.Head(),
        fields.Id(),
        fields.Time(),
        fields.List(() => StepFormat.Read(fields)));

    /// <summary>Version 1 has exactly one entry for each path, at stage 0, and no item for a path that goes.</summary>
    private static PathEdit ReadChange(FieldReader fields, uint version)
    {
        var path = fields.Path();
        IndexEntry ReadEntry()
        {
            var (item, marks) = (fields.Item(), (EntryMarks)fields.Byte());
            return new()
            {
                Path = path,
                Mode = item.Mode,
                Id = item.Id,
                Marks = marks,
                Stage = version == 1 ? default : fields.Byte()
            };
        }

        var entries = version == 1 ? [ReadEntry()] : fields.List(ReadEntry);
        return new PathEdit(path, default) { Entries = [.. entries.Where(entry => entry.Item().Exists)] };
    }

    private static void RequireSorted(List<GitPath> sorted) =>
        FieldReader.Require(sorted.Zip(sorted.Prepend(default), (path, before) => before.CompareTo(path) < 0)
            .All(isOrdered => isOrdered));
}
