namespace ParallelCheckout.Objects.Indexing;

/// <summary>Makes an entry's content from the part of the pack that has been scanned.</summary>
internal sealed class Rebuilder(EntryReader reader, ObjectTable table, BaseCache cache) : IDisposable
{
    /// <summary>Finding and reading an entry costs about as much as producing this many bytes.</summary>
    public const int StepCost = 4096;

    private readonly Stack<int> chain = new();

    public BaseCache Cache => cache;

    /// <summary>The work done so far, in bytes.</summary>
    public long Cost { get; private set; }

    /// <summary>A share for the caller to dispose. The row's type and base must be set. Thread-safe.</summary>
    public SharedContent Build(int number)
    {
        lock (chain)
        {
            chain.Clear();
            SharedContent? content = null;
            for (int at = number; at != ObjectTable.None && (content = cache.Find(at)) is null; at = table[at].Base)
            {
                chain.Push(at);
            }

            while (chain.TryPop(out int next))
            {
                using var source = content;
                content = Make(next, source);
                cache.Add(next, content);
                Cost += content.Length + StepCost;
            }

            return content!;
        }
    }

    /// <summary>One step. A whole object has no source.</summary>
    /// <param name="entry">The entry inflated, if the caller has it.</param>
    public SharedContent Make(int number, SharedContent? source, SharedContent? entry = null)
    {
        ref readonly var row = ref table[number];
        try
        {
            using var inflated = entry?.Share() ?? reader.Inflate(row.Offset, reader.HeaderAt(row.Offset), out _);
            return source is null ? inflated.Share() : reader.Patch(source, inflated, row.Type);
        }
        catch (InvalidDataException error)
        {
            throw BadPack.DamagedAt(row.Offset, error.Message);
        }
    }

    public void Dispose() => reader.Dispose();
}
