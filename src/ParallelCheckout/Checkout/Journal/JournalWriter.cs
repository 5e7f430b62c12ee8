using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.Index;
using ParallelCheckout.Planning;

namespace ParallelCheckout.Checkout.Journal;

/// <summary>Writes the journal, and so defines its format. <see cref="StoredJournal"/> mirrors it.</summary>
internal static class JournalWriter
{
    public const string Signature = "pcheckout journal";
    public const int Version = 3;

    public static void Write(Stream destination, JournalHeader header, FileActions actions)
    {
        using var summed = new ChecksumStream(destination);
        using var buffered = new BufferedStream(summed, 1 << 14);
        using var fields = new FieldWriter(buffered);
        fields.Text(Signature).Number(Version);
        WriteHeader(fields, header);
        WriteChanges(fields, actions.Plan);
        WriteWork(fields, actions);
        fields.Text(Signature);
        buffered.Flush();
        fields.Number(summed.Checksum);
    }

    private static void WriteHeader(FieldWriter fields, JournalHeader header)
    {
        fields.Prose(header.Description).Texts(header.Settings.Kept).Texts(header.Settings.Withheld);
        fields.Head(header.Head).Id(header.IndexChecksum).Time(header.IndexWritten);
        fields.Count(header.Steps.Count);
        foreach (var step in header.Steps)
        {
            StepFormat.Write(fields, step);
        }
    }

    private static void WriteChanges(FieldWriter fields, Plan plan)
    {
        fields.Flag(plan.Edits.IsWholeTree).Count(plan.Changes.Length);
        foreach (var (path, place) in plan.Changes)
        {
            var entries = plan.Entries.StagesAt(place);
            fields.Path(path);
            fields.Count(entries.Length);
            foreach (ref readonly var entry in entries)
            {
                fields.Item(entry.Item());
                fields.Byte((byte)entry.Marks);
                fields.Byte(entry.Stage);
            }
        }
    }

    private static void WriteWork(FieldWriter fields, FileActions actions)
    {
        for (int item = 0; item < actions.Plan.Work.Length; item++)
        {
            ref readonly var work = ref actions.Plan.Work[item];
            if (actions.Does(item, FileAction.Remove | FileAction.Write) || work.Leaves)
            {
                fields.Flag(true).Path(work.Path);
                fields.Item(work.Was);
                fields.Item(work.Target);
                fields.Status(actions.Survey[item]);
            }
        }

        fields.Flag(false);
    }
}
