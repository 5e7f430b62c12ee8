using ParallelCheckout.Objects.Inflation;

namespace ParallelCheckout.Objects;

/// <summary>
/// One worker's way down a <see cref="DeltaForest"/>. It holds a base only while a later child needs it.
/// </summary>
internal sealed class BlobLoader(LargeBuffers large) : IDisposable
{
    /// <summary>Larger blobs stream, or pass through a temporary file when a delta is involved.</summary>
    public const int LargestInMemory = 32 << 20;

    private const int LargestDelta = 1 << 30;

    private readonly Inflater inflater = new();
    private readonly BufferShelf shelf = new(large);
    private readonly List<Held> held = [];
    private readonly Stack<int> descent = new();

    /// <summary>
    /// The node's content, valid until the next call. Nodes are asked for in depth-first order, starting anywhere.
    /// </summary>
    public Blob Load(DeltaForest forest, int node)
    {
        if (!forest[node].Entry.IsDelta && forest[node].Entry.Length > LargestInMemory)
        {
            return Streamed(forest.Pack, forest[node].Entry);
        }

        // What is held is always a part of one path from a root, so the nearest held ancestor is all that matters.
        descent.Clear();
        int ancestor = node, found = -1;
        for (; ancestor != DeltaForest.None && (found = Find(ancestor)) < 0; ancestor = forest[ancestor].Parent)
        {
            descent.Push(ancestor);
        }

        DropFrom(found + 1);
        while (descent.TryPop(out int next))
        {
            held.Add(Materialise(forest, next));
            if (forest[next].Entry.IsDelta && forest[next].NextSibling == DeltaForest.None)
            {
                Release(held[^2]);
                held.RemoveAt(held.Count - 2);
            }
        }

        return held[^1] is { Spilled: { } spilled }
            ? new Blob(spilled.Length, spilled.Open)
            : new Blob(held[^1].Buffer!.GetSpan());
    }

    public Blob LoadLoose(string path, in ObjectId id)
    {
        DropFrom(0);
        using var loose = LooseObject.Open(path);
        if (loose.Type != ObjectType.Blob)
        {
            throw Damage.WrongType(id, loose.Type, ObjectType.Blob);
        }

        if (loose.Length > LargestInMemory)
        {
            return Streamed(path, loose.Length);
        }

        var buffer = shelf.Rent((int)loose.Length);
        held.Add(new Held(DeltaForest.None, buffer, null));
        ObjectStream.Fill(loose.Content, buffer.GetSpan());
        return new Blob(buffer.GetSpan());
    }

    public void DropAll() => DropFrom(0);

    public void Dispose()
    {
        DropAll();
        shelf.Dispose();
        inflater.Dispose();
    }

    private static Blob Streamed(Pack pack, PackEntry entry) => new(entry.Length, () => pack.Open(entry));

    private static Blob Streamed(string loosePath, long length) =>
        new(length, () => LooseObject.Open(loosePath).Content);

    private int Find(int node)
    {
        int at = held.Count - 1;
        while (at >= 0 && held[at].Node != node)
        {
            at--;
        }

        return at;
    }

    private Held Materialise(DeltaForest forest, int node)
    {
        ref readonly var entry = ref forest[node].Entry;
        if (!entry.IsDelta && entry.Length > LargestInMemory)
        {
            using var content = forest.Pack.Open(entry);
            return new Held(node, null, SpilledObject.Of(content));
        }

        if (entry.Length > LargestDelta)
        {
            throw CheckoutException.Fatal(
                $"{forest.Pack.Describe(entry.Offset)} is a delta of over 1 GiB, which is the limit. "
                + "Run 'git repack -adF' with the default core.bigFileThreshold.");
        }

        var inflated = shelf.Rent((int)entry.Length);
        bool keep = false;
        try
        {
            forest.Pack.Inflate(entry, inflated.WithSlack, inflater);
            keep = !entry.IsDelta;
            return keep ? new Held(node, inflated, null) : Patch(node, held[^1], inflated);
        }
        catch (InvalidDataException error)
        {
            throw Damage.In(forest.Pack.Describe(entry.Offset), error);
        }
        finally
        {
            if (!keep)
            {
                shelf.Return(inflated);
            }
        }
    }

    private Held Patch(int node, Held source, ObjectBuffer instructions)
    {
        var data = instructions.GetSpan();
        var delta = new Delta(data, source.Buffer?.Length ?? source.Spilled!.Length);
        if (source.Buffer is null || delta.ResultLength > LargestInMemory)
        {
            delta.Check(data);
            using var copy = source.Buffer is null ? null : SpilledObject.Of(source.Buffer.Memory);
            return new Held(node, null, (copy ?? source.Spilled!).Apply(instructions.Memory));
        }

        var result = shelf.Rent((int)delta.ResultLength);
        try
        {
            delta.Apply(data, source.Buffer.GetSpan(), result.GetSpan());
            return new Held(node, result, null);
        }
        catch
        {
            shelf.Return(result);
            throw;
        }
    }

    private void DropFrom(int position)
    {
        while (held.Count > position)
        {
            Release(held[^1]);
            held.RemoveAt(held.Count - 1);
        }
    }

    private void Release(Held content)
    {
        content.Spilled?.Dispose();
        if (content.Buffer is not null)
        {
            shelf.Return(content.Buffer);
        }
    }

    private sealed record Held(int Node, ObjectBuffer? Buffer, SpilledObject? Spilled);
}
