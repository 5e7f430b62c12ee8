namespace ParallelCheckout.Objects.Indexing;

/// <summary>Compares ids that a server has chosen, and could have chosen to fall into one bucket of a table.</summary>
internal sealed class UntrustedIds : IEqualityComparer<ObjectId>
{
    public static UntrustedIds Comparer { get; } = new();

    public bool Equals(ObjectId x, ObjectId y) => x == y;

    public int GetHashCode(ObjectId obj)
    {
        var hash = default(HashCode);
        hash.AddBytes(obj.Bytes);
        return hash.ToHashCode();
    }
}
