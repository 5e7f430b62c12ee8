using ParallelCheckout.Objects.Indexing;

namespace ParallelCheckout.Repository.Transport;

/// <summary>Makes one line of what a download receives and indexes, and of the files written meanwhile.</summary>
internal sealed class CloneProgress(Feedback outer) : Feedback(outer), IDisposable
{
    /// <summary>Git's words, which editors look for to draw their own bar.</summary>
    public const string Title = "Receiving objects";

    private readonly Feedback display = outer;
    private volatile ProgressTicker? ticker;
    private long filesWritten;

    /// <summary>Whether git's last words name HEAD and a branch's file, as they do in any language.</summary>
    public bool BlamesTheBranch { get; private set; }

    public void Follow(PackIndexer pack) => ticker = ProgressTicker.Start(
        display,
        () => new ProgressState(Title, pack.ObjectsIndexed, pack.ObjectCount, pack.BytesReceived)
        {
            FilesMeanwhile = filesWritten,
        });

    /// <summary>Ends the line of the download. What comes later passes through.</summary>
    public void Dispose()
    {
        ticker?.Dispose();
        ticker = null;
    }

    public override void Relay(ReadOnlySpan<byte> output)
    {
        BlamesTheBranch = output.IndexOf("HEAD"u8) >= 0 && output.IndexOf("refs/heads/"u8) >= 0;
        base.Relay(output);
    }

    public override void Progress(ProgressState state)
    {
        filesWritten = state.Files;
        if (ticker is null)
        {
            base.Progress(state);
        }
    }
}
