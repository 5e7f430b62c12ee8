using ParallelCheckout.Conversion;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// Makes large files from the blocks of their equals in another work tree, which takes neither inflating nor space.
/// </summary>
internal sealed class BlockClones(WriteState state, Converter converter, Workspace donor)
{
    /// <summary>Below this a file is written sooner than it is cloned.</summary>
    private const int SmallestBytes = 32 << 10;

    private readonly PathWork[] work = state.Actions.Plan.Work;
    private volatile bool isRefused;

    /// <summary>Clones those of the items that it can, and returns the rest.</summary>
    public List<int> Run(List<int> items)
    {
        if (!Storage.ClonesBlocks(state.Target.Files.Root) || TryReadIndex() is not { } index)
        {
            return items;
        }

        var equal = items.FindAll(item => EqualIn(index, work[item]) >= 0 && converter.LeavesAsItIs(work[item].Path));
        var donorFiles = donor.WorkTree;
        state.Target.Pool.Run(
            equal.Count,
            () => new Worker(new FileWriter(state), donorFiles.Fork()),
            (worker, i) => Clone(worker, equal[i], index.Entries[EqualIn(index, work[equal[i]])], index.Written),
            TargetFolder.PathsPerBatch,
            inOrder: 0);
        return equal.Exists(state.Pending.IsWritten) ? items.FindAll(state.Pending.Awaits) : items;
    }

    private static int EqualIn(GitIndex index, in PathWork wanted) =>
        wanted.Target.Mode.IsFile()
        && index.Find(wanted.Path) is >= 0 and int at
        && index.Entries[at].Id == wanted.Target.Id
        && index.Entries[at].Stat.Size >= SmallestBytes
            ? at
            : -1;

    private GitIndex? TryReadIndex()
    {
        try
        {
            return donor.ReadIndex();
        }
        catch (CheckoutException)
        {
            return null;
        }
    }

    private void Clone(Worker worker, int item, IndexEntry entry, Timestamp indexWritten)
    {
        if (isRefused || ChangeDetector.IsRacy(entry.Stat.Modified, indexWritten))
        {
            return;
        }

        using var source = TryOpen(worker.Donor, entry.Path);
        if (source is not null && Hash(source) == entry.Id)
        {
            bool IsUntouched() => StatRules.Matches(
                entry.Stat, worker.Donor.Stat(entry.Path).Stat, new StatCheck(TrustCtime: true, Minimal: false));
            isRefused |= !worker.Writer.TryClone(item, source, IsUntouched);
        }
    }

    private static Stream? TryOpen(IWorkTree files, GitPath path)
    {
        try
        {
            return files.OpenRead(path);
        }
        catch (FileSystemException)
        {
            return null;
        }
    }

    /// <summary>Stat data cannot show that a file was converted under settings that have changed since.</summary>
    private ObjectId Hash(Stream source)
    {
        using var hash = donor.Objects.Format.BeginObject(ObjectType.Blob, source.Length);
        Chunks.Hash(new Blob(source.Length, () => new StreamView(source)), hash, state.Target.Pool.Cancellation);
        return ObjectFormat.Finish(hash);
    }

    private sealed record Worker(FileWriter Writer, IWorkTree Donor) : IDisposable
    {
        public void Dispose()
        {
            Writer.Dispose();
            Donor.Dispose();
        }
    }
}
