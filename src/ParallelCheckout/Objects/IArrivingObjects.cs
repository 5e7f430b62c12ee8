namespace ParallelCheckout.Objects;

/// <summary>The objects of a pack that is still being downloaded. None is proven until the whole pack is.</summary>
internal interface IArrivingObjects
{
    /// <summary>Whether the object can be read without a wait.</summary>
    bool Has(in ObjectId id);

    /// <summary>Waits for the object. Null if the pack ends without it.</summary>
    ObjectType? TypeOf(in ObjectId id);

    /// <summary>The content of an object that has come.</summary>
    byte[] Read(in ObjectId id);

    /// <summary>
    /// Takes in the rest of the pack, and shows each wanted blob to a visitor in the moment that it is whole.
    /// A blob that came earlier is shown only if the download leaves time for it.
    /// </summary>
    void Deliver(ObjectId[] wanted, Func<IBlobVisitor> newVisitor);
}
