using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.Conversion;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// Takes a checked plan's actions, in phases that are parallel inside. Only removing overlaps another.
/// </summary>
internal sealed class Applier
{
    private readonly CheckedPlan plan;
    private readonly PhaseClock clock;
    private readonly TargetFolder target;
    private readonly PathWork[] work;
    private readonly WriteState state;
    private readonly LinkWriter links;

    public Applier(CheckedPlan plan, PhaseClock clock)
    {
        (this.plan, this.clock, target, work) = (plan, clock, plan.Target, plan.Plan.Work);
        state = new WriteState(plan);
        links = new LinkWriter(state);
    }

    public Written Write(Content content)
    {
        state.Replacements.Choose(content.Direct);
        state.Removing = new Remover(plan, state).Start();
        try
        {
            clock.Lap("remove");
            WriteDirect(content);
        }
        finally
        {
            Task.WaitAny(state.Removing);
        }

        state.Removing.GetAwaiter().GetResult();
        plan.Survey.Tree.Levels.ForEach(
            level => target.ForEach(level.FindAll(state.Folders.IsLacking), state.Folders.Provide));
        clock.Lap("write");
        if (content.Filtered.Count > 0)
        {
            WriteFiltered(content, [.. content.Filtered]);
            clock.Lap("filter");
        }

        links.Run(content.LinkKinds);
        target.ForEach(content.Submodules, MakeSubmoduleFolder);
        while (state.Collisions.SettleDeferred() is [_, ..] winners)
        {
            WriteOutOfTurn(content, winners);
            WriteFiltered(content, [.. Among(content.Filtered, winners)]);
            links.Run(content.LinkKinds);
        }

        state.Progress.Finish();
        clock.Lap("links");
        return state.Pending.ToResult(state.Collisions.Skips, state.Collisions.LostFiles, state.Progress.Bytes);
    }

    /// <summary>
    /// Ahead of <see cref="Write"/>, in a work tree that is empty: writes what it can of a pack that is arriving.
    /// </summary>
    public void WriteArriving(IArrivingObjects source)
    {
        if (plan.InTheWay.Found.Count > 0)
        {
            return;
        }

        if (target.Names.HasAliases)
        {
            // A name that must be created before the others cannot wait for its blob.
            if (Array.Exists(work, path => ShortNames.IsLookAlike(path.Path.Name)))
            {
                return;
            }

            new CreateOrder(plan.Actions, state.Folders, state.Collisions, write: _ => { }).MakeFolders();
        }

        using var content = new ArrivingContent(plan, source);
        content.Deliver(state);
        clock.Lap("receive");
    }

    /// <summary>
    /// The applier of a wider plan for the same empty place. It takes over what has arrived, unless some of that has
    /// lost its name in the wider plan: then all of it goes.
    /// </summary>
    public Applier GoOnWith(CheckedPlan wider)
    {
        var (next, tree) = (new Applier(wider, clock), wider.Survey.Tree);
        int[] written = plan.Survey.Tree.Where(HasWritten);
        var created = plan.Survey.Tree.Folders.Where(state.Folders.WasCreated).Select(own => own.Path).ToHashSet();
        var folders = tree.Folders.FindAll(folder => wider.Actions.GetsFiles(folder) && created.Contains(folder.Path));
        if (folders.Count < created.Count
            || Array.Exists(written, item => wider.Actions.Find(work[item].Path, FileAction.Write) is null))
        {
            return TryTakeBack() ? next : throw new IOException("the files that were written early cannot be removed");
        }

        folders.ForEach(next.state.Folders.Adopt);
        next.state.Progress.AddBytes(state.Progress.Bytes);
        foreach (int item in written)
        {
            next.state.Pending.Finish(tree.Find(work[item].Path), state.Pending.StatOf(item));
            next.state.Progress.AddFile();
        }

        return next;
    }

    public bool HasWritten(int item) => state.Pending.IsWritten(item);

    public int CountWritten() => plan.Survey.Tree.Where(HasWritten).Length;

    /// <summary>
    /// Removes what a failed checkout into an empty place has written; false if that fails too. A file that has changed
    /// since it was written stays.
    /// </summary>
    public bool TryTakeBack()
    {
        try
        {
            plan.Survey.ForEach(state.Pending.IsWritten, target.Files.Fork, TakeBack);
            Remover.RemoveEmpty(target, plan.Survey.Tree.Folders.FindAll(state.Folders.WasCreated));
            return true;
        }
        catch (Exception failure) when (failure is IOException or OperationCanceledException)
        {
            return false;
        }
    }

    private static List<int> Among(List<int> kind, int[] items) =>
        [.. items.Where(item => kind.BinarySearch(item) >= 0)];

    private void TakeBack(IWorkTree files, int item)
    {
        var path = work[item].Path;
        if (work[item].Target.Mode == EntryMode.Submodule)
        {
            files.RemoveFolder(path);
        }
        else if (StatRules.Matches(
            state.Pending.StatOf(item), files.Stat(path).Stat, new StatCheck(TrustCtime: false, Minimal: false)))
        {
            files.Remove(path);
        }
    }

    private void WriteDirect(Content content)
    {
        // Without aliases a folder can wait for its first file.
        if (target.Names.HasAliases)
        {
            void WriteEarly(int[] items) => WriteOutOfTurn(content, Array.FindAll(items, item => !IsHeld(item)));
            new CreateOrder(plan.Actions, state.Folders, state.Collisions, WriteEarly).MakeFolders();
        }

        clock.Lap("folders");

        // A file whose old version another program still holds waits until all the others are written.
        WriteBlobs(content, state.Held.IsEmpty ? content.Direct : content.Direct.FindAll(item => !IsHeld(item)));
        if (!state.Held.IsEmpty)
        {
            var late = content.Direct.FindAll(IsHeld);
            state.Held.Finish();
            WriteBlobs(content, late);
        }
    }

    private bool IsHeld(int item) => state.Held.Holds(work[item].Path);

    private void WriteBlobs(Content content, List<int> items) => content.BlobsOf(items).Run(
        () => new BlobWriter(new FileWriter(state), work, items, content.Converter, links),
        target.Pool.IsBlocking ? position => plan.Survey.Tree.Spread(items[position]) : null);

    /// <summary>Links and filtered files among the items still wait for their phase.</summary>
    private void WriteOutOfTurn(Content content, int[] items)
    {
        WriteBlobs(content, Among(content.Direct, items).FindAll(item => !links.Takes(work[item].Target.Mode)));
        target.ForEach(Among(content.Submodules, items), MakeSubmoduleFolder);
    }

    private void WriteFiltered(Content content, int[] items) =>
        content.Converter.WriteExternal(
            new FileList(work, items), plan.Workspace.Objects, target.Pool, (position, blob) =>
            {
                using var writer = new FileWriter(state);
                writer.Create(items[position], blob, converter: null);
            });

    private void MakeSubmoduleFolder(IWorkTree files, int item)
    {
        try
        {
            if (state.Pending.Awaits(item))
            {
                if (plan.Survey[item].Kind != FileKind.Folder && NewFolders.Create(files, work[item].Path))
                {
                    state.Pending.Finish(item, default);
                }

                state.Progress.AddFile();
            }
        }
        catch (FileSystemException failure) when (state.Collisions.IsAboutName(failure))
        {
            state.Collisions.Defer(item, failure);
        }
    }

    /// <summary>One worker's receiver of the blobs of <paramref name="walked"/>.</summary>
    private sealed class BlobWriter(
        FileWriter writer, PathWork[] work, List<int> walked, Converter converter, LinkWriter links) : IBlobVisitor
    {
        public void Visit(ReadOnlySpan<int> items, Blob blob)
        {
            foreach (int position in items)
            {
                int item = walked[position];
                var mode = work[item].Target.Mode;
                if (links.Takes(mode))
                {
                    links.Add(item, blob);
                }
                else
                {
                    writer.Create(item, blob, mode.IsFile() ? converter : null);
                }
            }
        }

        public void Dispose() => writer.Dispose();
    }
}
