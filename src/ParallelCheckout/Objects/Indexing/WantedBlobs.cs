namespace ParallelCheckout.Objects.Indexing;

/// <summary>Finds the positions at which a list of ids names a blob. Thread-safe.</summary>
internal sealed class WantedBlobs
{
    private readonly ObjectId[] ids;
    private readonly int[] positions;

    public WantedBlobs(ObjectId[] ids)
    {
        this.ids = ids;
        positions = [.. Enumerable.Range(0, ids.Length)];
        positions.AsSpan().Sort((x, y) => ids[x].Bytes.SequenceCompareTo(ids[y].Bytes));
    }

    public ReadOnlySpan<int> Find(in ObjectId id)
    {
        int start = 0;
        for (int high = positions.Length; start < high;)
        {
            int middle = (start + high) / 2;
            bool isBefore = ids[positions[middle]].Bytes.SequenceCompareTo(id.Bytes) < 0;
            (start, high) = isBefore ? (middle + 1, high) : (start, middle);
        }

        int end = start;
        while (end < positions.Length && ids[positions[end]] == id)
        {
            end++;
        }

        return positions.AsSpan(start..end);
    }
}
