namespace ParallelCheckout.Objects.Indexing;

/// <summary>A list of ids, of which several may name one blob. Thread-safe.</summary>
internal sealed class WantedBlobs
{
    private const int None = -1;

    private readonly Dictionary<ObjectId, int> first;

    /// <summary>By position: the next one that has the same id.</summary>
    private readonly int[] next;

    public WantedBlobs(ObjectId[] ids)
    {
        first = new Dictionary<ObjectId, int>(ids.Length, UntrustedIds.Comparer);
        next = new int[ids.Length];
        for (int position = ids.Length - 1; position >= 0; position--)
        {
            next[position] = first.GetValueOrDefault(ids[position], None);
            first[ids[position]] = position;
        }
    }

    public IEnumerable<ObjectId> Distinct => first.Keys;

    /// <summary>Shows the blob once for each position that names it.</summary>
    public void Show(in ObjectId id, SharedContent content, IBlobVisitor visitor)
    {
        for (int position = first.GetValueOrDefault(id, None); position != None; position = next[position])
        {
            visitor.Visit([position], content.AsBlob());
        }
    }
}
