using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Tests.Checkout;

public sealed class JournalFormatTests
{
    private static readonly ObjectId Old = ObjectId.Parse(new string('1', 40)),
        New = ObjectId.Parse(new string('2', 40));

    /// <summary>
    /// A journal as version 1 stores it, field by field. Every later release must open it, so it never changes.
    /// </summary>
    private static readonly byte[] Version1 =
    [
        17, .. "pcheckout journal"u8, 1, 0, 0, 0,
        6, .. "switch"u8,
        1, 3, .. "a.b"u8,
        4, .. "refs"u8, 20, .. Old.Bytes, 0, 20, .. New.Bytes,
        20, .. Old.Bytes, 7, 0, 0, 0, 8, 0, 0, 0,
        1, 2, 0, 1, .. "v"u8, 1, .. "m"u8,
        1, 1, 4, .. "refs"u8, 0, 0,
        1,
        2, 0, 3, .. "d/a"u8, 0, 0, 0, 0, 2, 1, .. "b"u8, 0xED, 0x81, 20, .. New.Bytes, 2,
        1, 2, 1, .. "a"u8, 0xA4, 0x81, 20, .. Old.Bytes, 0, 0, 0, 2, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0, 5,
        0, 0, 0, 6, 0, 0, 0,
        0,
        17, .. "pcheckout journal"u8,
    ];

    [Fact]
    public void A_journal_of_version_1_opens_whole()
    {
        using var reader = new JournalReader(new MemoryStream(Version1));

        var operation = reader.ReadOperation();
        var plan = reader.ReadPlan(new GitIndex
        {
            Entries = [new IndexEntry { Path = GitPath.From("d/a"), Mode = EntryMode.File, Id = Old }]
        });

        Assert.Equal(
            ("switch", "a.b", new Head("refs", Old), new Head(null, New)),
            (operation.Description, operation.Settings.Single(), operation.Head, operation.NextHead));
        Assert.Equal((Old, new Timestamp(7, 8)), (operation.IndexChecksum, operation.IndexWritten));
        Assert.Equal(
            [new CommitStep(StepKind.DetachHead, "", "v", "m"), new CommitStep(StepKind.AttachHead, "refs")],
            [.. operation.Steps, .. operation.Undo]);
        var entry = Assert.Single(plan.Entries);
        Assert.Equal(
            ("d/b", EntryMode.Executable, New, EntryMarks.SkipWorktree),
            (entry.Path.ToText(), entry.Mode, entry.Id, entry.Marks));
        var work = Assert.Single(plan.Work);
        Assert.Equal(
            ("d/a", new TreeItem(EntryMode.File, Old), default(TreeItem)), (work.Path.ToText(), work.Was, work.Target));
        Assert.Equal(
            new FileStatus(FileKind.File, Stat: new StatData(new(1, 2), new(3, 4), 0, 5, 0, 0, 6)), work.Status);
    }

    [Fact]
    public void A_journal_from_a_later_release_is_refused_by_its_version()
    {
        byte[] later = [.. Version1];
        later[18] = 200;
        using var reader = new JournalReader(new MemoryStream(later));

        Assert.Contains(
            "newer pcheckout",
            Assert.Throws<InvalidDataException>(reader.ReadOperation).Message,
            StringComparison.Ordinal);
    }
}
