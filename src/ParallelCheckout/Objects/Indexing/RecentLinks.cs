namespace ParallelCheckout.Objects.Indexing;

/// <summary>
/// One worker's memory of the links that it has passed on. A tree is mostly the same as its last version,
/// so few of its links need the lock that all workers share.
/// </summary>
internal sealed class RecentLinks
{
    private const int Slots = 8192;

    private (ObjectId Id, ObjectType Type)[]? seen;

    /// <summary>The links that are still to be passed on.</summary>
    public List<(ObjectId Id, ObjectType Type)> Fresh { get; } = [];

    public void Add(in ObjectId id, ObjectType type)
    {
        seen ??= new (ObjectId, ObjectType)[Slots];
        ref var slot = ref seen[id.GetHashCode() & (Slots - 1)];
        if (slot.Type != type || slot.Id != id)
        {
            slot = (id, type);
            Fresh.Add(slot);
        }
    }
}
