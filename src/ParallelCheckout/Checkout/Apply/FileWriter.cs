using System.Diagnostics.CodeAnalysis;
using ParallelCheckout.Conversion;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// Creates files for one worker, and is the stream that their content is written to, so that it can count it.
/// </summary>
internal sealed class FileWriter(WriteState state) : WriteOnlyStream
{
    private readonly IWorkTree files = state.Target.Files.Fork();
    private readonly PathWork[] work = state.Actions.Plan.Work;
    private readonly Lock turn = state.Creating ?? new();
    private NewFile? file;

    /// <param name="converter">Null writes the content as it is.</param>
    public void Create(int item, Blob content, Converter? converter)
    {
        if (!state.Removing.IsCompleted)
        {
            try
            {
                CreateOnce(item, content, converter);
                return;
            }
            catch (FileSystemException full) when (full.Error == FileError.NoSpace)
            {
                // The files that are still leaving may make room.
            }
        }

        // A removal that has failed stops the writing too, which leaves less to undo.
        state.Removing.GetAwaiter().GetResult();
        CreateOnce(item, content, converter);
    }

    public void CreateLink(int item, byte[] target, LinkKind kind)
    {
        try
        {
            if (state.Pending.Awaits(item))
            {
                Finish(item, files.CreateLink(work[item].Path, target, kind));
            }
        }
        catch (FileSystemException failure)
            when (failure.Error == FileError.InvalidName && target.Length > LinkTargets.LongestEverywhere)
        {
            state.Collisions.LoseLink(item);
        }
        catch (FileSystemException failure) when (state.Collisions.IsAboutName(failure))
        {
            state.Collisions.Defer(item, failure);
        }
    }

    public override void Write(ReadOnlySpan<byte> buffer)
    {
        for (int count; !buffer.IsEmpty; buffer = buffer[count..])
        {
            state.Target.Pool.Cancellation.ThrowIfCancellationRequested();
            count = Math.Min(buffer.Length, state.LongestWrite);
            file!.Write(buffer[..count]);
            state.Progress.AddBytes(count);
        }
    }

    protected override void Dispose(bool disposing)
    {
        files.Dispose();
        base.Dispose(disposing);
    }

    private void CreateOnce(int item, Blob content, Converter? converter)
    {
        if (!state.Pending.Awaits(item) || !TryOpen(item))
        {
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
                converter.Write(work[item].Path, work[item].Target.Id, content, this);
            }

            Finish(item, file.Commit());
        }
    }

    [MemberNotNullWhen(true, nameof(file))]
    private bool TryOpen(int item)
    {
        if (state.Replacements.Take(item) && !state.Held.Remove(files, work[item].Path, state.Actions.Survey[item]))
        {
            return false;
        }

        try
        {
            lock (turn)
            {
                state.Folders.Provide(files, state.Actions.Tree.FolderOf(item));
                file = files.CreateFile(work[item].Path, work[item].Target.Mode == EntryMode.Executable);
                return true;
            }
        }
        catch (FileSystemException failure) when (state.Collisions.IsAboutName(failure))
        {
            state.Collisions.Defer(item, failure);
            return false;
        }
    }

    private void Finish(int item, in StatData stat)
    {
        state.Pending.Finish(item, stat);
        state.Progress.AddFile();
    }
}
