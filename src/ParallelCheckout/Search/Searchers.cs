using System.Collections.Concurrent;

namespace ParallelCheckout.Search;

/// <summary>
/// Keeps the workers' searchers, with their regexes and buffers, from one batch to the next. Thread-safe.
/// </summary>
internal sealed class Searchers(SearchQuery query) : ConcurrentStack<FileSearcher>
{
    public FileSearcher Rent() => TryPop(out var searcher) ? searcher : new FileSearcher(query);
}
