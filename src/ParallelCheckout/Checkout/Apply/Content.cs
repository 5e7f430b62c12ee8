using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.Conversion;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Threading;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// All that a plan's files are to hold, found and downloaded. Making it is all that can fail for want of content,
/// and changes no file.
/// </summary>
internal sealed class Content : IDisposable
{
    /// <summary>Many paths with one content are still shared among the workers.</summary>
    private const int MostCopiesAtOnce = 16;

    private readonly CheckedPlan plan;
    private readonly PathWork[] work;
    private BlobWalk? directBlobs;

    private Content(CheckedPlan plan)
    {
        (this.plan, work) = (plan, plan.Plan.Work);
        var (workspace, actions) = (plan.Workspace, plan.Actions);
        var source = plan.Plan.Edits.IsWholeTree ? AttributeSource.IndexFirst : AttributeSource.WorkTreeFirst;
        var attributes = AttributeFiles.ForWriting(
            plan.Survey,
            FoldersOf(plan),
            EntriesOf(plan),
            source,
            path => actions.Find(path, FileAction.Remove | FileAction.Write)?.Target);
        LinkKinds = new LinkKinds(EntriesOf(plan), attributes, workspace.Objects, plan.Target.Files.Root);
        Converter = new Converter(
            workspace.Repository, attributes, workspace.Invocation.Feedback, workspace.Invocation.Cancellation)
        {
            Origin = plan.Plan.Edits.Origin,
        };
    }

    public Converter Converter { get; }

    public LinkKinds LinkKinds { get; }

    /// <summary>The items whose blobs we convert ourselves, sorted like the two lists below.</summary>
    public List<int> Direct { get; } = [];

    /// <summary>The items that take an external filter.</summary>
    public List<int> Filtered { get; } = [];

    public List<int> Submodules { get; } = [];

    /// <param name="isWritten">Tells the items that need no content any more.</param>
    public static Content Download(CheckedPlan plan, Predicate<int>? isWritten = null)
    {
        int[] writes = plan.Actions.Items(FileAction.Write);
        var objects = plan.Workspace.Objects;
        if (objects.Fetcher is not null)
        {
            var blobs = writes.Select(item => plan.Plan.Work[item].Target)
                .Where(item => item.Mode != EntryMode.Submodule);
            objects.Recover(
                [.. blobs.Select(blob => blob.Id), .. AttributeFiles.Blobs(FoldersOf(plan), EntriesOf(plan))]);
        }

        var content = new Content(plan);
        try
        {
            content.Prepare(writes, isWritten ?? (_ => false));
            return content;
        }
        catch
        {
            content.Dispose();
            throw;
        }
    }

    /// <summary>Tries each file's content by itself, which is slow, and gives the reason for each that fails.</summary>
    public static Dictionary<GitPath, string> FindUnavailable(CheckedPlan plan)
    {
        Dictionary<GitPath, string> reasons = [];
        using var content = new Content(plan);
        foreach (var (path, _, target, _, _) in plan.Actions.Items(FileAction.Write)
            .Select(item => plan.Plan.Work[item]))
        {
            try
            {
                content.Discard(path, target);
            }
            catch (CheckoutException failure)
            {
                reasons[path] = failure.Message.Split('\n')[0];
            }
        }

        return reasons;
    }

    /// <summary>The blobs of some of the <see cref="Direct"/> items.</summary>
    public BlobWalk BlobsOf(List<int> items) => items == Direct ? directBlobs! : Locate(items, plan.Target.Pool);

    public void Dispose() => Converter.Dispose();

    private static List<Folder> FoldersOf(CheckedPlan plan) => plan.Survey.Tree.Folders.FindAll(plan.Actions.GetsFiles);

    private static IndexEntry[] EntriesOf(CheckedPlan plan) => plan.AttributeEntries ?? plan.Plan.Entries;

    private void Prepare(int[] writes, Predicate<int> isWritten)
    {
        foreach (int item in Array.FindAll(writes, item => !isWritten(item)))
        {
            var mode = work[item].Target.Mode;
            bool isFiltered = mode.IsFile() && Converter.IsExternal(work[item].Path);
            (mode == EntryMode.Submodule ? Submodules : isFiltered ? Filtered : Direct).Add(item);
        }

        var pool = plan.Target.Pool;
        bool isSmall = writes.Length < plan.Workspace.Repository.Config.GetInt("checkout.thresholdForParallelism");
        directBlobs = Locate(Direct, isSmall ? new WorkerPool(1, StorageKind.Solid, pool.Cancellation) : pool);
        _ = Locate(Filtered, pool);
        var files = new FileList(work, Array.FindAll(writes, item => work[item].Target.Mode.IsFile()));
        Converter.Prepare(files, plan.Workspace.Objects, pool);
    }

    private BlobWalk Locate(List<int> items, WorkerPool pool)
    {
        var ids = new ObjectId[items.Count];
        for (int i = 0; i < ids.Length; i++)
        {
            ids[i] = work[items[i]].Target.Id;
        }

        return new BlobWalk(plan.Workspace.Objects, pool, ids, position => work[items[position]].Path.ToString())
        {
            MostItemsAtOnce = MostCopiesAtOnce,
        };
    }

    /// <summary>Produces a file's content and throws it away.</summary>
    private void Discard(GitPath path, TreeItem item)
    {
        if (item.Mode != EntryMode.Submodule)
        {
            BlobVisitor.One(
                plan.Workspace.Objects,
                item.Id,
                blob => Converter.Write(path, item.Id, blob, Stream.Null),
                plan.Target.Pool.Cancellation);
        }
    }
}
