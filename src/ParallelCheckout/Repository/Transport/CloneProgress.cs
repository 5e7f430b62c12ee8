using ParallelCheckout.Objects.Indexing;

namespace ParallelCheckout.Repository.Transport;

/// <summary>Makes one line of what a download receives and indexes, and of the files written meanwhile.</summary>
internal sealed class CloneProgress(Feedback outer) : ForwardingFeedback(outer), IDisposable
{
    /// <summary>Git's words, which editors look for to draw their own bar.</summary>
    public const string Title = "Receiving objects";

    private static readonly TimeSpan Interval = TimeSpan.FromMilliseconds(100);

    private readonly Lock gate = new();
    private PackIndexer? followed;
    private Timer? timer;
    private long filesWritten;

    /// <summary>By the clock, since one large object can take minutes to come.</summary>
    public void Follow(PackIndexer indexer)
    {
        if (ShowsProgress)
        {
            followed = indexer;
            timer = new Timer(_ => Show(), null, TimeSpan.Zero, Interval);
        }
    }

    /// <summary>Ends the line of the download. What comes later passes through.</summary>
    public void Dispose()
    {
        lock (gate)
        {
            if (followed is not null)
            {
                Show();
                followed = null;
                timer!.Dispose();
                base.ProgressDone();
            }
        }
    }

    public override void Progress(ProgressState state)
    {
        lock (gate)
        {
            if (followed is null)
            {
                base.Progress(state);
            }

            filesWritten = state.Files;
        }
    }

    private void Show()
    {
        lock (gate)
        {
            if (followed is { } pack)
            {
                var objects = new ProgressState(Title, pack.ObjectsIndexed, pack.ObjectCount, pack.BytesReceived);
                base.Progress(objects with { FilesMeanwhile = filesWritten });
            }
        }
    }
}
