namespace ParallelCheckout.Objects.Indexing;

/// <summary>What is known of one entry. Entries are numbered in the order of the pack.</summary>
internal struct TableRow
{
    public long Offset;
    public uint Crc;

    /// <summary>The entry that a delta applies to.</summary>
    public int Base;

    /// <summary>The whole object at the end of a chain of deltas.</summary>
    public int Root;

    /// <summary>The deltas that wait for this entry, as a list through their rows.</summary>
    public int FirstWaiting, NextWaiting;
    public ushort Depth;

    /// <summary>For a root: whether it, or an object made from it, takes much memory.</summary>
    public bool HasLargeFamily;

    /// <summary>Unset until the chain of bases is known down to its whole object.</summary>
    public ObjectType Type;

    /// <summary>None until the content has been hashed.</summary>
    public ObjectId Id;
}

/// <summary>
/// The entries of an arriving pack. It grows with what really comes, whatever the header claims, and a row never
/// moves. One thread adds rows; any may name and find them.
/// </summary>
internal sealed class ObjectTable
{
    public const int None = -1;

    private const int PageLength = 4096;

    private readonly TableRow[][] pages;
    private readonly HashSet<int> named;
    private readonly HashSet<int>.AlternateLookup<ObjectId> byId;
    private readonly HashSet<int> sentTwice = [];

    public ObjectTable(int promised)
    {
        Promised = promised;
        pages = new TableRow[(promised / PageLength) + 1][];
        named = new HashSet<int>(new SameId(this));
        byId = named.GetAlternateLookup<ObjectId>();
    }

    /// <summary>The count in the pack's header.</summary>
    public int Promised { get; }

    public int Count { get; private set; }

    public int NamedCount { get; private set; }

    public ref TableRow this[int number] => ref pages[number / PageLength][number % PageLength];

    public int Add(long offset)
    {
        pages[Count / PageLength] ??= new TableRow[Math.Min(PageLength, Promised - Count)];
        this[Count] = new TableRow { Offset = offset, Base = None, Root = Count, FirstWaiting = None };
        return Count++;
    }

    /// <summary>The entry that starts exactly there, or <see cref="None"/>.</summary>
    public int At(long offset)
    {
        // A base is mostly near, and rows that lie far back are not in the processor's cache.
        int near = Math.Max(Count - 256, 0);
        for (int low = this[near].Offset <= offset ? near : 0, high = Count; low < high;)
        {
            int middle = (low + high) / 2;
            if (this[middle].Offset == offset)
            {
                return middle;
            }

            (low, high) = this[middle].Offset < offset ? (middle + 1, high) : (low, middle);
        }

        return None;
    }

    /// <summary>Gives a delta what it inherits from its base.</summary>
    public void Adopt(int number)
    {
        ref var row = ref this[number];
        ref readonly var source = ref this[row.Base];
        (row.Type, row.Root, row.Depth) = (source.Type, source.Root, (ushort)(source.Depth + 1));
        if (row.Depth > BadPack.DeepestDelta)
        {
            throw BadPack.PastLimit("a delta at a depth", row.Depth, BadPack.DeepestDelta);
        }
    }

    public void Name(int number, in ObjectId id)
    {
        lock (named)
        {
            this[number].Id = id;
            NamedCount++;
            if (!named.Add(number))
            {
                sentTwice.Add(Find(id));
            }
        }
    }

    /// <summary>An entry that has been given this name, or <see cref="None"/>.</summary>
    public int Find(in ObjectId id)
    {
        lock (named)
        {
            return byId.TryGetValue(id, out int number) ? number : None;
        }
    }

    public bool IsSentTwice(in ObjectId id)
    {
        lock (named)
        {
            return sentTwice.Contains(Find(id));
        }
    }

    /// <summary>Lets the set hold numbers, where a dictionary would hold every id a second time.</summary>
    private sealed class SameId(ObjectTable table) : IEqualityComparer<int>, IAlternateEqualityComparer<ObjectId, int>
    {
        public bool Equals(int x, int y) => table[x].Id == table[y].Id;

        public bool Equals(ObjectId alternate, int other) => alternate == table[other].Id;

        public int GetHashCode(int obj) => GetHashCode(table[obj].Id);

        public int GetHashCode(ObjectId alternate) => UntrustedIds.Comparer.GetHashCode(alternate);

        public int Create(ObjectId alternate) => throw new NotSupportedException();
    }
}
