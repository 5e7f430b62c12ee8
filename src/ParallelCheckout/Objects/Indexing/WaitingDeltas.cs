using System.Runtime.InteropServices;

namespace ParallelCheckout.Objects.Indexing;

/// <summary>
/// The deltas that could not be applied as they came, and the order in which to apply them afterwards.
/// </summary>
internal sealed class WaitingDeltas(ObjectTable table)
{
    private readonly Dictionary<int, List<int>> byBase = [];
    private readonly Dictionary<ObjectId, List<int>> byId = new(UntrustedIds.Comparer);
    private readonly List<ObjectId> foundIds = [];
    private readonly Stack<int> ready = new();

    public bool IsEmpty => byBase.Count == 0 && byId.Count == 0;

    /// <summary>Whether some base is known only by an id that no object has shown yet.</summary>
    public bool WantsIds => byId.Count > 0;

    /// <summary>For a delta whose row names its base.</summary>
    public void Add(int number) =>
        (CollectionsMarshal.GetValueRefOrAddDefault(byBase, table[number].Base, out _) ??= []).Add(number);

    public void AddById(int number, in ObjectId source) =>
        (CollectionsMarshal.GetValueRefOrAddDefault(byId, source, out _) ??= []).Add(number);

    /// <summary>Once all the other objects have their ids: readies the deltas on those, family by family.</summary>
    public void Start()
    {
        var bases = byId.Keys
            .Select(id => table.Find(id))
            .Concat(byBase.Keys)
            .Where(number => number != ObjectTable.None && table[number].Type != default)
            .OrderByDescending(number => ((long)table[number].Root << 32) + number)
            .ToList();
        bases.ForEach(number => Release(number, table[number].Id));
    }

    /// <summary>The next delta whose base can be made.</summary>
    public bool TryTake(out int number) => ready.TryPop(out number);

    /// <summary>Readies the deltas on an object that has been made.</summary>
    public void Release(int number, in ObjectId id)
    {
        if (byBase.Remove(number, out var deltas))
        {
            deltas.ForEach(ready.Push);
        }

        if (byId.Remove(id, out deltas))
        {
            foundIds.Add(id);
            foreach (int delta in deltas)
            {
                table[delta].Base = number;
                ready.Push(delta);
            }
        }
    }

    public void RequireNoneLeft()
    {
        if (WantsIds)
        {
            throw BadPack.Damaged($"it lacks {byId.Keys.First()}, which is the base of a delta");
        }
    }

    /// <summary>As in git: a later reader could take the copy that is a delta on itself.</summary>
    public void RequireSingleBases()
    {
        if (foundIds.Find(id => table.IsSentTwice(id)) is { IsNone: false } twice)
        {
            throw BadPack.Damaged($"it holds {twice} twice, and a delta names that as its base");
        }
    }
}
