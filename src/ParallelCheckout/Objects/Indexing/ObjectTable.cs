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
    public ushort Depth;

    /// <summary>Unset until the content has been made.</summary>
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

    public ref TableRow this[int number] => ref pages[number / PageLength][number % PageLength];

    public int Add(long offset)
    {
        pages[Count / PageLength] ??= new TableRow[Math.Min(PageLength, Promised - Count)];
        this[Count] = new TableRow { Offset = offset, Base = None, Root = Count };
        return Count++;
    }

    /// <summary>The entry that starts exactly there, or <see cref="None"/>.</summary>
    public int At(long offset)
    {
        for (int low = 0, high = Count; low < high;)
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

    public void Name(int number, in ObjectId id)
    {
        lock (named)
        {
            this[number].Id = id;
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
