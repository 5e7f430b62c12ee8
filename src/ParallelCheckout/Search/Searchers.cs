namespace ParallelCheckout.Search;

/// <summary>
/// Keeps the workers' searchers, with their regexes and buffers, from one batch to the next. Thread-safe.
/// </summary>
internal sealed class Searchers(SearchQuery query)
{
    private readonly Stack<FileSearcher> idle = new();

    public FileSearcher Rent()
    {
        lock (idle)
        {
            if (idle.TryPop(out var searcher))
            {
                return searcher;
            }
        }

        return new FileSearcher(query);
    }

    public void Return(FileSearcher? searcher)
    {
        if (searcher is not null)
        {
            lock (idle)
            {
                idle.Push(searcher);
            }
        }
    }
}
