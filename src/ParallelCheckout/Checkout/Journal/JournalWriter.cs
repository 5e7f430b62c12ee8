using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Checkout.Journal;

/// <summary>Writes the journal, whose format is in docs/recovery.md. <see cref="JournalReader"/> mirrors it.</summary>
internal sealed class JournalWriter(Stream destination) : BinaryWriter(destination, Encoding.UTF8, leaveOpen: true)
{
    public const string Signature = "pcheckout journal";
    public const int Version = 1;

    private GitPath previous;

    public void Write(JournalHeader operation, Plan plan)
    {
        Write(Signature);
        Write(Version);
        Write(operation.Description);
        Write7BitEncodedInt(operation.Settings.Count);
        foreach (string setting in operation.Settings)
        {
            Write(setting);
        }

        WriteHead(operation.Head);
        WriteHead(operation.NextHead);
        WriteId(operation.IndexChecksum);
        WriteTime(operation.IndexWritten);
        WriteSteps(operation.Steps);
        WriteSteps(operation.Undo);
        Write(plan.Edits.IsWholeTree);

        Write7BitEncodedInt(plan.Changes.Length);
        foreach (var (path, place) in plan.Changes)
        {
            WritePath(path);
            WriteItem(place < 0 ? default : plan.Entries[place].Item());
            Write((byte)(place < 0 ? 0 : plan.Entries[place].Marks));
        }

        foreach (ref readonly var work in plan.Work.AsSpan())
        {
            if (work.Steps != Steps.None || work.Was.Exists && !work.Target.Exists)
            {
                Write(true);
                WritePath(work.Path);
                WriteItem(work.Was);
                WriteItem(work.Target);
                WriteStatus(work.Status);
            }
        }

        Write(false);
        Write(Signature);
    }

    private void WriteHead(in Head head)
    {
        Write(head.Branch ?? "");
        WriteId(head.Commit);
    }

    private void WriteSteps(IReadOnlyList<CommitStep> steps)
    {
        Write7BitEncodedInt(steps.Count);
        foreach (var step in steps)
        {
            Write((byte)step.Kind);
            Write(step.Name);
            Write(step.Value);
            Write(step.Message);
        }
    }

    private void WritePath(GitPath path)
    {
        int shared = path.Span.CommonPrefixLength(previous.Span);
        Write7BitEncodedInt(shared);
        Write7BitEncodedInt(path.Length - shared);
        OutStream.Write(path.Span[shared..]);
        previous = path;
    }

    private void WriteItem(in TreeItem item)
    {
        Write((ushort)item.Mode);
        WriteId(item.Id);
    }

    private void WriteId(in ObjectId id)
    {
        Write((byte)id.Bytes.Length);
        OutStream.Write(id.Bytes);
    }

    private void WriteStatus(in FileStatus status)
    {
        Write((byte)status.Kind);
        if (status.Exists)
        {
            WriteTime(status.Stat.Changed);
            WriteTime(status.Stat.Modified);
            Write(status.Stat.Inode);
            Write(status.Stat.Size);
        }
    }

    private void WriteTime(Timestamp time)
    {
        Write(time.Seconds);
        Write(time.Nanoseconds);
    }
}
