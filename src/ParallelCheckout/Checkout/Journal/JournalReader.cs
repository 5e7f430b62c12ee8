using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Checkout.Journal;

/// <summary>Reads what <see cref="JournalWriter"/> wrote. Damage is an <see cref="InvalidDataException"/>.</summary>
internal sealed class JournalReader(Stream source) : BinaryReader(source, Encoding.UTF8)
{
    private GitPath previous;

    public JournalHeader ReadOperation() => Checked(() =>
    {
        Require(ReadString() == JournalWriter.Signature);
        if (ReadInt32() is not JournalWriter.Version and int version)
        {
            throw new InvalidDataException($"it has format {version}, from a newer pcheckout");
        }

        return new JournalHeader(
            ReadString(), ReadList(ReadString), ReadHead(), ReadHead(), ReadId(), ReadTime(), ReadList(ReadStep),
            ReadList(ReadStep));
    });

    /// <summary>The plan as it was, given the index that it was made from. Each status is what Guard saw.</summary>
    public Plan ReadPlan(GitIndex before) => Checked(() =>
    {
        bool isWholeTree = ReadBoolean();
        var changes = ReadList(() => (Edit: new PathEdit(ReadPath(), ReadItem()), Marks: (EntryMarks)ReadByte()));
        RequireSorted([.. changes.Select(change => change.Edit.Path)]);
        var merge =
            new Edits([.. changes.Select(change => change.Edit)], LocalChanges.Discard) { IsWholeTree = isWholeTree };
        var entries = new Planner(before, merge).Entries;
        var placed =
            changes.Select(change => new IndexChange(change.Edit.Path, Place(entries, change.Edit.Path))).ToArray();
        for (int i = 0; i < placed.Length; i++)
        {
            if (placed[i].New >= 0)
            {
                entries[placed[i].New].Marks = changes[i].Marks;
            }
        }

        List<PathWork> work = [];
        while (ReadBoolean())
        {
            var path = ReadPath();
            work.Add(new PathWork
            {
                Path = path,
                Was = ReadItem(),
                Target = ReadItem(),
                Status = ReadStatus(),
                Old = Place(before.Entries, path),
                New = Place(entries, path)
            });
        }

        RequireSorted([.. work.Select(item => item.Path)]);
        Require(ReadString() == JournalWriter.Signature);
        return new Plan(before, merge, entries, placed, [.. work]);
    });

    private static int Place(IndexEntry[] entries, GitPath path) => Math.Max(GitIndex.Find(entries, path), -1);

    private static T Checked<T>(Func<T> read)
    {
        try
        {
            return read();
        }
        catch (Exception error) when (error is IOException or FormatException)
        {
            throw new InvalidDataException("it is cut off or damaged", error);
        }
    }

    private static void Require(bool condition)
    {
        if (!condition)
        {
            throw new FormatException();
        }
    }

    private static void RequireSorted(GitPath[] paths) =>
        Require(
            paths.Zip(paths.Prepend(default), (path, before) => before.CompareTo(path) < 0).All(ordered => ordered));

    private List<T> ReadList<T>(Func<T> read)
    {
        List<T> items = [];
        for (int count = Read7BitEncodedInt(); items.Count < count;)
        {
            items.Add(read());
        }

        return items;
    }

    private Head ReadHead() => new(ReadString() is { Length: > 0 } branch ? branch : null, ReadId());

    private CommitStep ReadStep() => new((StepKind)ReadByte(), ReadString(), ReadString(), ReadString());

    private GitPath ReadPath()
    {
        int shared = Read7BitEncodedInt(), rest = Read7BitEncodedInt();
        Require((uint)shared <= previous.Length && (uint)rest <= ushort.MaxValue * 16);
        return previous = new GitPath([.. previous.Span[..shared], .. ReadBytes(rest)]);
    }

    private TreeItem ReadItem() => new((EntryMode)ReadUInt16(), ReadId());

    private ObjectId ReadId()
    {
        int length = ReadByte();
        Require(length is 0 or 20 or ObjectId.MaxLength);
        return new ObjectId(ReadBytes(length));
    }

    private FileStatus ReadStatus()
    {
        var status = new FileStatus((FileKind)ReadByte());
        return status.Exists
            ? status with { Stat = new StatData(ReadTime(), ReadTime(), 0, ReadUInt32(), 0, 0, ReadUInt32()) }
            : status;
    }

    private Timestamp ReadTime() => new(ReadUInt32(), ReadUInt32());
}
