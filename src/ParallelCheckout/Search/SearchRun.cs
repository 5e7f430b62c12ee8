using System.Runtime.InteropServices;
using ParallelCheckout.Conversion;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Search.Printing;
using ParallelCheckout.Search.Sources;
using ParallelCheckout.Threading;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Search;

/// <summary>
/// Searches files on the pool and prints them in order. They are taken in growing batches, so the first results come
/// at once. A batch's blobs are searched first, in the order that is cheapest to read; then it is gone
/// through in order.
/// </summary>
internal sealed class SearchRun(SearchQuery query, Workspace workspace, Stream destination)
{
    private const int FirstBatch = 256;
    private const int BatchGrowth = 16;
    private const int LargestBatch = 1 << 18;

    private readonly GitPath startFolder = workspace.Repository.Layout.Prefix;
    private readonly bool fetches = workspace.Objects.Fetcher is not null;
    private readonly SearchOptions options = query.Options;
    private readonly WorkerPool pool = workspace.Pool;
    private readonly OrderedOutput output = new(
        new BufferedStream(destination, 64 << 10), query.Options, workspace.Pool.Cancellation);
    private readonly Searchers searchers = new(query);
    private readonly BlobResults blobs = new();
    private readonly List<SearchTarget> batch = [];
    private volatile bool found;

    /// <summary>Returns whether anything was found.</summary>
    public bool Run(IEnumerable<SearchTarget> targets)
    {
        // A partial clone makes one request a batch.
        int size = fetches ? LargestBatch : FirstBatch;
        using var next = targets.GetEnumerator();
        try
        {
            for (; Fill(next, size); size = Math.Min(size * BatchGrowth, LargestBatch))
            {
                var results = blobs.Search(batch, searchers, pool, onFound: Note);
                output.Start(batch.Count);
                pool.Run(
                    batch.Count, () => new Worker(this), (worker, at) => worker.Report(at, results[at]), batch: 64);
                output.Flush();
            }
        }
        catch (EnoughException)
        {
            // With -q the first match settles the exit code.
        }

        return found;
    }

    private bool Fill(IEnumerator<SearchTarget> next, int most)
    {
        batch.Clear();
        while (batch.Count < most && next.MoveNext())
        {
            batch.Add(next.Current);
        }

        return batch.Count > 0;
    }

    private void Note()
    {
        found = true;
        if (options.Quiet)
        {
            throw new EnoughException();
        }
    }

    private sealed class EnoughException : Exception;

    private sealed class Worker(SearchRun run) : IOutputSink, IDisposable
    {
        private FileSearcher? searcher;
        private SearchedRepository? repository;
        private IWorkTree? files;
        private byte[]? name;
        private int file;

        private FileSearcher Searcher => searcher ??= run.searchers.Rent();

        private ref SearchTarget Target => ref CollectionsMarshal.AsSpan(run.batch)[file];

        public void Report(int number, BlobResult? known)
        {
            (file, name) = (number, null);
            try
            {
                if (known is null)
                {
                    SearchFile();
                }
                else if (known.HoldsFor(Target))
                {
                    known.Parts?.ForEach(part => Accept(part));
                }
                else
                {
                    BlobVisitor.One(
                        Target.Place.Repository.Workspace.Objects, Target.Id, Search, run.pool.Cancellation);
                }

                run.output.Finish(file);
            }
            catch
            {
                run.output.Abandon();
                throw;
            }
        }

        public bool Accept(OutputPart part) =>
            run.output.Add(file, name ??= Target.Name(run.startFolder, run.options), part);

        public void Dispose()
        {
            files?.Dispose();
            if (searcher is not null)
            {
                run.searchers.Push(searcher);
            }
        }

        private void Search(Blob blob)
        {
            if (Searcher.Search(Target, blob, this))
            {
                run.Note();
            }
        }

        private void SearchFile()
        {
            if (repository != Target.Place.Repository)
            {
                files?.Dispose();
                repository = Target.Place.Repository;
                files = repository.Workspace.WorkTree.Fork();
            }

            if (Searcher.TryReadWhole(files!, Target) is { IsEmpty: false } content)
            {
                Search(new Blob(content));
                return;
            }

            try
            {
                using var stream = files!.OpenRead(Target.Path);
                if (stream is not null)
                {
                    Search(new Blob(stream.Length, () => new StreamView(stream)));
                }
            }
            catch (FileSystemException unreadable)
            {
                repository.Workspace.Invocation.Feedback.Warn($"{unreadable.Message}; it was not searched.");
            }
        }
    }
}
