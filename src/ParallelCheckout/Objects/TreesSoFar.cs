namespace ParallelCheckout.Objects;

/// <summary>
/// A view of an arriving pack for listing a tree without a wait: a folder that has not come is empty.
/// </summary>
internal sealed class TreesSoFar(IArrivingObjects pack) : IArrivingObjects
{
    /// <summary>Whether some folder was taken for empty.</summary>
    public bool IsPartial { get; private set; }

    public bool Has(in ObjectId id) => pack.Has(id);

    public ObjectType? TypeOf(in ObjectId id) => Has(id) ? pack.TypeOf(id) : ObjectType.Tree;

    public byte[] Read(in ObjectId id)
    {
        if (Has(id))
        {
            return pack.Read(id);
        }

        IsPartial = true;
        return [];
    }

    public void Deliver(ObjectId[] wanted, Func<IBlobVisitor> newVisitor) => pack.Deliver(wanted, newVisitor);
}
