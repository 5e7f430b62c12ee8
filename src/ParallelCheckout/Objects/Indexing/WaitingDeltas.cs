using System.Runtime.InteropServices;

namespace ParallelCheckout.Objects.Indexing;

/// <summary>
/// The waiting deltas below one whole object whose bases can be made. Taking the last first is a walk depth first, so
/// the bases stay at hand. One worker at a time has it.
/// </summary>
internal sealed record Family(bool IsLarge)
{
    public Stack<int> Ready { get; } = new();
}

/// <summary>The deltas that could not be applied as they came, until the whole pack has. Thread-safe.</summary>
internal sealed class WaitingDeltas(ObjectTable table)
{
    private readonly Dictionary<ObjectId, List<int>> byId = new(UntrustedIds.Comparer);
    private readonly List<ObjectId> foundIds = [];

    /// <summary>To be asked for once all the other objects have their ids.</summary>
    public Family[] Families => field ??= Gather();

    /// <summary>For a delta whose row names its base.</summary>
    public void Add(int number) =>
        table[number].NextWaiting = Interlocked.Exchange(ref table[table[number].Base].FirstWaiting, number);

    public void AddById(int number, in ObjectId source)
    {
        lock (byId)
        {
            (CollectionsMarshal.GetValueRefOrAddDefault(byId, source, out _) ??= []).Add(number);
        }
    }

    /// <summary>Readies the deltas on an object that has been named.</summary>
    public void Release(int number, Family family)
    {
        for (int delta = table[number].FirstWaiting; delta != ObjectTable.None; delta = table[delta].NextWaiting)
        {
            family.Ready.Push(delta);
        }

        lock (byId)
        {
            if (byId.Remove(table[number].Id, out var deltas))
            {
                foundIds.Add(table[number].Id);
                deltas.ForEach(delta => table[delta].Base = number);
                deltas.ForEach(family.Ready.Push);
            }
        }
    }

    /// <summary>Once the families are done.</summary>
    public void RequireSingleBases()
    {
        if (byId.Count > 0)
        {
            throw BadPack.Damaged($"it lacks {byId.Keys.First()}, which is the base of a delta");
        }

        // As in git: a later reader could take the copy that is a delta on itself.
        if (foundIds.Find(id => table.IsSentTwice(id)) is { IsNone: false } twice)
        {
            throw BadPack.Damaged($"it holds {twice} twice, and a delta names that as its base");
        }
    }

    private Family[] Gather()
    {
        Dictionary<int, Family> byRoot = [];
        for (int number = table.Count - 1; number >= 0; number--)
        {
            ref readonly var row = ref table[number];
            if (!row.Id.IsNone && (row.FirstWaiting != ObjectTable.None || byId.ContainsKey(row.Id)))
            {
                ref var family = ref CollectionsMarshal.GetValueRefOrAddDefault(byRoot, row.Root, out _);
                Release(number, family ??= new Family(table[row.Root].HasLargeFamily));
            }
        }

        // The files that have changed most have the largest families, and none of those is to hold up the end.
        return [.. byRoot.Values.OrderByDescending(family => family.Ready.Count)];
    }
}
