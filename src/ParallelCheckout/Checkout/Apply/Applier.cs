using ParallelCheckout.Conversion;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Threading;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// Takes a site's steps, in phases with a barrier between them. The constructor does all that can fail
/// without a change: it finds every blob and downloads what is missing.
/// </summary>
internal sealed class Applier : IDisposable
{
    /// <summary>Many paths with one content are still shared among the workers.</summary>
    private const int MostCopiesAtOnce = 16;

    private readonly Workspace workspace;
    private readonly Site site;
    private readonly Converter converter;
    private readonly BlobWalk blobs;
    private readonly ProgressMeter progress;
    private readonly bool hasLinks;
    private readonly List<int> direct = [];
    private readonly List<int> filtered = [];
    private readonly List<int> submodules = [];
    private readonly LinkWriter links;
    private readonly Lock? creating;

    /// <param name="entries">The index that attributes are read from.</param>
    public Applier(Workspace workspace, Site site, IndexEntry[] entries, AttributeSource source)
    {
        (this.workspace, this.site) = (workspace, site);

        // When two threads take the first inodes of a block at once, ext4 reads that block from the disk, and every
        // worker waits for the seek.
        creating = workspace.FileStorage == StorageKind.Rotating && OperatingSystem.IsLinux() ? new() : null;
        hasLinks = LinkWriter.IsWanted(workspace.Repository.Config);
        int[] writes = site.Where(i => site.Work[i].Does(Steps.Write));
        progress = new ProgressMeter(workspace.Invocation.Feedback, "Writing files", writes.Length);
        if (workspace.Objects.Fetcher is not null)
        {
            var wanted = writes.Select(i => site.Work[i].Target)
                .Where(item => item.Mode != EntryMode.Submodule)
                .Select(item => item.Id);
            workspace.Objects.Recover([.. wanted, .. AttributeFiles.Blobs(site, entries)]);
        }

        var attributes = AttributeFiles.ForWriting(workspace, site, entries, source);
        links = new LinkWriter(
            workspace, site, new LinkKinds(entries, attributes, workspace.Objects, site.Files.Root), progress);
        converter = new Converter(
            workspace.Repository, attributes, workspace.Invocation.Feedback, workspace.Invocation.Cancellation);
        try
        {
            foreach (int i in writes)
            {
                ref readonly var work = ref site.Work[i];
                (work.Target.Mode == EntryMode.Submodule ? submodules
                    : work.Target.Mode.IsFile() && converter.IsExternal(work.Path) ? filtered
                    : direct)
                    .Add(i);
            }

            bool isSmall = writes.Length < workspace.Repository.Config.GetInt("checkout.thresholdForParallelism");
            blobs = Locate(direct, isSmall ? new WorkerPool(1, StorageKind.Solid, site.Pool.Cancellation) : site.Pool);
            _ = Locate(filtered, site.Pool);
            converter.Prepare(
                new FileList(site, Array.FindAll(writes, i => site.Work[i].Target.Mode.IsFile())),
                workspace.Objects,
                site.Pool);
        }
        catch
        {
            converter.Dispose();
            throw;
        }
    }

    /// <summary>Fills in what the steps come to, whether or not they are taken.</summary>
    public static void Count(Site site, CheckoutReport report)
    {
        foreach (ref readonly var work in site.Work.AsSpan())
        {
            report.FilesWritten += work.Does(Steps.Write) && work.Target.Mode != EntryMode.Submodule ? 1 : 0;
            report.FilesRemoved += work.Steps == Steps.Remove ? 1 : 0;
        }
    }

    public void Run(PhaseClock clock)
    {
        var remover = new Remover(workspace, site);
        var held = remover.RemoveFiles();
        remover.RemoveFolders();
        site.Names?.Respell();
        clock.Lap("remove");

        // Where names have aliases, the order of creates decides who gets one. Elsewhere a folder can wait
        // for its first file.
        for (int depth = 0; site.Names is { } names && depth < site.Levels.Count; depth++)
        {
            site.ForEach(Lacking(site.Levels[depth]), names.MakeFolder);
            names.GoFirstIn(depth, items => WriteOutOfTurn(items.ExceptBy(held.Paths(), item => site.Work[item].Path)));
        }

        clock.Lap("folders");
        WriteDirect(held);
        site.Levels.ForEach(level => site.ForEach(Lacking(level), (files, folder) => folder.Provide(files)));
        clock.Lap("write");
        if (filtered.Count > 0)
        {
            WriteFiltered([.. filtered]);
            clock.Lap("filter");
        }

        links.Run();
        site.ForEach(submodules, MakeSubmoduleFolder);
        while (site.Names?.SettleDeferred() is [_, ..] winners)
        {
            WriteOutOfTurn(winners);
            WriteFiltered(Array.FindAll(winners, item => filtered.BinarySearch(item) >= 0));
            links.Run();
        }

        progress.Finish();
        clock.Report.FilesWritten -= site.Names?.LostWrites ?? 0;
        clock.Report.BytesWritten += progress.Bytes;
        clock.Lap("links");
    }

    public void Dispose() => converter.Dispose();

    private static List<Folder> Lacking(List<Folder> level) =>
        level.FindAll(folder => folder.GetsFiles && !folder.IsThere);

    /// <summary>A file whose old version another program still holds waits until all the others are written.</summary>
    private void WriteDirect(HeldFiles held)
    {
        if (held.IsEmpty)
        {
            Write(blobs, direct);
            return;
        }

        var paths = held.Paths();
        List<int> free = direct.FindAll(i => !paths.Contains(site.Work[i].Path)),
            late = direct.FindAll(i => paths.Contains(site.Work[i].Path));
        Write(Locate(free, site.Pool), free);
        held.Finish();
        Write(Locate(late, site.Pool), late);
    }

    private void Write(BlobWalk walk, List<int> items) =>
        walk.Run(
            () => new Visitor(this, items), site.Pool.IsBlocking ? position => site.Spread(items[position]) : null);

    private void MakeSubmoduleFolder(IWorkTree files, int item)
    {
        ref var work = ref site.Work[item];
        if (!work.AwaitsWrite)
        {
            return;
        }

        try
        {
            if (work.Status.Kind != FileKind.Folder && Folder.Create(files, work.Path))
            {
                work.Status = new FileStatus(FileKind.Folder);
                work.Steps |= Steps.Settled;
            }

            progress.AddFile();
        }
        catch (FileSystemException failure) when (site.Names?.IsAboutName(failure) == true)
        {
            site.Names.Defer(item, failure);
        }
    }

    /// <summary>Links and filtered files among the items still wait for their phase.</summary>
    private void WriteOutOfTurn(IEnumerable<int> items)
    {
        List<int> Among(List<int> kind) => [.. items.Where(item => kind.BinarySearch(item) >= 0)];
        var now = Among(direct).FindAll(item => !hasLinks || site.Work[item].Target.Mode != EntryMode.Symlink);
        Write(Locate(now, site.Pool), now);
        site.ForEach(Among(submodules), MakeSubmoduleFolder);
    }

    private void WriteFiltered(int[] items) =>
        converter.WriteExternal(new FileList(site, items), workspace.Objects, site.Pool, (position, content) =>
        {
            using var writer = new FileWriter(site, progress);
            writer.Create(items[position], content, converter: null);
        });

    private BlobWalk Locate(List<int> items, WorkerPool pool)
    {
        var ids = new ObjectId[items.Count];
        for (int i = 0; i < ids.Length; i++)
        {
            ids[i] = site.Work[items[i]].Target.Id;
        }

        return new BlobWalk(workspace.Objects, pool, ids, position => site.Work[items[position]].Path.ToString())
        {
            MostItemsAtOnce = MostCopiesAtOnce
        };
    }

    private sealed class Visitor(Applier applier, List<int> walked) : IBlobVisitor
    {
        private readonly FileWriter writer = new(applier.site, applier.progress, applier.creating);

        public void Visit(ReadOnlySpan<int> items, Blob blob)
        {
            foreach (int position in items)
            {
                int item = walked[position];
                ref readonly var work = ref applier.site.Work[item];
                if (work.Target.Mode != EntryMode.Symlink || !applier.hasLinks)
                {
                    writer.Create(item, blob, work.Target.Mode.IsFile() ? applier.converter : null);
                }
                else
                {
                    applier.links.Add(item, blob);
                }
            }
        }

        public void Dispose() => writer.Dispose();
    }
}
