using ParallelCheckout.Conversion;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// One worker's pen: creates a site's files, and is the stream that their content is written to, so
/// that it can count it.
/// </summary>
/// <param name="creating">
/// Shared by workers that are to create one at a time. Writing and closing still overlap.
/// </param>
internal sealed class FileWriter(Site site, ProgressMeter progress, Lock? creating = null) : WriteOnlyStream
{
    private readonly IWorkTree files = site.Files.Fork();
    private readonly Lock turn = creating ?? new();
    private NewFile? file;

    /// <param name="converter">Null writes the content as it is.</param>
    public void Create(int item, Blob content, Converter? converter)
    {
        ref var work = ref site.Work[item];
        if (!work.AwaitsWrite)
        {
            return;
        }

        try
        {
            lock (turn)
            {
                site.FolderOf(item).Provide(files);
                file = files.CreateFile(work.Path, work.Target.Mode == EntryMode.Executable);
            }
        }
        catch (FileSystemException failure) when (site.Names?.IsAboutName(failure) == true)
        {
            site.Names.Defer(item, failure);
            return;
        }

        using (file)
        {
            if (converter is null)
            {
                content.CopyTo(this);
            }
            else
            {
                converter.Write(work.Path, work.Target.Id, content, this);
            }

            Settle(ref work, FileKind.File, file.Commit());
        }
    }

    public void CreateLink(int item, byte[] target, LinkKind kind)
    {
        ref var work = ref site.Work[item];
        try
        {
            if (work.AwaitsWrite)
            {
                Settle(ref work, FileKind.Link, files.CreateLink(work.Path, target, kind));
            }
        }
        catch (FileSystemException failure) when (site.Names?.IsAboutName(failure) == true)
        {
            site.Names.Defer(item, failure);
        }
    }

    public override void Write(ReadOnlySpan<byte> buffer)
    {
        site.Pool.Cancellation.ThrowIfCancellationRequested();
        if (!buffer.IsEmpty)
        {
            file!.Write(buffer);
            progress.AddBytes(buffer.Length);
        }
    }

    protected override void Dispose(bool disposing)
    {
        files.Dispose();
        base.Dispose(disposing);
    }

    private void Settle(ref PathWork work, FileKind kind, in StatData stat)
    {
        work.Status = new FileStatus(kind, Stat: stat);
        work.Steps |= Steps.Settled;
        progress.AddFile();
    }
}
