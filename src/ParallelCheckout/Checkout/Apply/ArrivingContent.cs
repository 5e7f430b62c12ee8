using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.Conversion;
using ParallelCheckout.Objects;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// What can be written of a plan's files while their pack is still arriving. Nothing in it is proven yet, so that is
/// no link and no file that takes a filter. Thread-safe.
/// </summary>
internal sealed class ArrivingContent(CheckedPlan plan, IArrivingObjects source) : IDisposable
{
    /// <summary>
    /// By folder. The .gitattributes files come among the other blobs, so each folder has its moment.
    /// </summary>
    private readonly Converter?[] converters = new Converter?[plan.Survey.Tree.Folders.Count];
    private readonly Lock gate = new();

    /// <summary>Writes each such file in the moment that its blob is whole, until the pack ends.</summary>
    public void Deliver(WriteState state)
    {
        var work = plan.Plan.Work;
        int[] items = Array.FindAll(plan.Actions.Items(FileAction.Write), item => work[item].Target.Mode.IsFile());
        source.Deliver(
            Array.ConvertAll(items, item => work[item].Target.Id),
            () => new Writer(this, new FileWriter(state), items));
    }

    public void Dispose()
    {
        foreach (var converter in converters.Distinct())
        {
            converter?.Dispose();
        }
    }

    /// <summary>Null leaves the file for later.</summary>
    private Converter? ConverterOf(int item)
    {
        var converter = ConverterIn(plan.Survey.Tree.FolderOf(item));
        return converter is null || converter.HasFilter(plan.Plan.Work[item].Path) ? null : converter;
    }

    /// <summary>Null until the attributes of the folder, and of those above it, have come.</summary>
    private Converter? ConverterIn(Folder folder)
    {
        if (Volatile.Read(ref converters[folder.Number]) is { } known)
        {
            return known;
        }

        var above = folder.Parent is null ? null : ConverterIn(folder.Parent);
        var own = AttributeFiles.Blobs([folder], plan.Plan.Entries).FirstOrDefault();
        if ((folder.Parent is not null && above is null) || (!own.IsNone && !source.Has(own)))
        {
            return null;
        }

        lock (gate)
        {
            return converters[folder.Number] ??= own.IsNone && above is not null ? above : NewConverter(folder);
        }
    }

    private Converter NewConverter(Folder folder)
    {
        List<Folder> way = [];
        for (var next = folder; next is not null; next = next.Parent)
        {
            way.Insert(0, next);
        }

        var (repository, invocation) = (plan.Workspace.Repository, plan.Workspace.Invocation);
        var attributes =
            AttributeFiles.ForWriting(plan.Survey, way, plan.Plan.Entries, AttributeSource.IndexFirst, _ => null);
        return new Converter(repository, attributes, invocation.Feedback, invocation.Cancellation);
    }

    private sealed class Writer(ArrivingContent content, FileWriter files, int[] delivered) : IBlobVisitor
    {
        public void Visit(ReadOnlySpan<int> items, Blob blob)
        {
            foreach (int position in items)
            {
                if (content.ConverterOf(delivered[position]) is { } converter)
                {
                    files.Create(delivered[position], blob, converter);
                }
            }
        }

        public void Dispose() => files.Dispose();
    }
}
