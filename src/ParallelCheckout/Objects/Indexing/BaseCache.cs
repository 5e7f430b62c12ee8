namespace ParallelCheckout.Objects.Indexing;

/// <summary>
/// The objects that were last made or used, for the deltas that follow. Git sends a delta soon after its base,
/// so a small cache serves nearly all. Thread-safe.
/// </summary>
internal sealed class BaseCache(long budgetBytes)
{
    /// <summary>A base and its latest result stay whatever their size: the next delta is on one of them.</summary>
    private const int AlwaysKept = 2;

    private readonly LinkedList<(int Number, SharedContent Content)> oldestFirst = [];
    private readonly Dictionary<int, LinkedListNode<(int Number, SharedContent Content)>> places = [];
    private long weight;

    /// <summary>A share for the caller to dispose, or null.</summary>
    public SharedContent? Find(int number)
    {
        lock (places)
        {
            if (!places.TryGetValue(number, out var place))
            {
                return null;
            }

            oldestFirst.Remove(place);
            oldestFirst.AddLast(place);
            return place.Value.Content.Share();
        }
    }

    /// <summary>Takes a share of its own.</summary>
    public void Add(int number, SharedContent content)
    {
        lock (places)
        {
            if (places.ContainsKey(number))
            {
                return;
            }

            places[number] = oldestFirst.AddLast((number, content.Share()));
            weight += content.Weight;
            Trim(budgetBytes, AlwaysKept);
        }
    }

    public void Clear() => Trim(mostBytes: 0, kept: 0);

    private void Trim(long mostBytes, int kept)
    {
        lock (places)
        {
            while (weight > mostBytes && places.Count > kept)
            {
                var (number, content) = oldestFirst.First!.Value;
                oldestFirst.RemoveFirst();
                places.Remove(number);
                weight -= content.Weight;
                content.Dispose();
            }
        }
    }
}
