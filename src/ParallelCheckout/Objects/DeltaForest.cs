using ParallelCheckout.Threading;

namespace ParallelCheckout.Objects;

/// <summary>
/// The wanted entries of one pack and the bases they need, as trees that hang from whole objects.
/// Walking them depth first inflates each once. Read-only once built.
/// </summary>
internal sealed class DeltaForest
{
    public const int None = -1;

    private Node[] nodes;
    private int count;

    /// <param name="offsets">
    /// Ascending and distinct. Node <c>n</c> is <c>offsets[n]</c>; bases that nobody asked for follow.
    /// </param>
    public DeltaForest(Pack pack, long[] offsets, WorkerPool pool)
    {
        Pack = pack;
        count = offsets.Length;
        nodes = new Node[count + (count / 4)];
        pool.Run(count, () => Stream.Null, (_, n) =>
        {
            var entry = pack.EntryAt(offsets[n]);
            nodes[n] = new Node(
                entry, entry.IsDelta ? Math.Max(Array.BinarySearch(offsets, entry.BaseOffset), None) : None);
        }, batch: 512);
        AddBases(offsets);
        Link();
    }

    public Pack Pack { get; }

    /// <summary>The whole objects, wanted ones in pack order first.</summary>
    public List<int> Roots { get; } = [];

    public ref readonly Node this[int node] => ref nodes[node];

    /// <summary>The node after this one in depth-first order, or <see cref="None"/> at the end of its family.</summary>
    public int Next(int node, ref int depth)
    {
        if (nodes[node].FirstChild != None)
        {
            depth++;
            return nodes[node].FirstChild;
        }

        while (node != None && nodes[node].NextSibling == None)
        {
            node = nodes[node].Parent;
            depth--;
        }

        return node == None ? None : nodes[node].NextSibling;
    }

    private void AddBases(long[] offsets)
    {
        Dictionary<long, int> added = [];
        for (int n = 0; n < count; n++)
        {
            long offset = nodes[n].Entry.BaseOffset;
            if (!nodes[n].Entry.IsDelta || nodes[n].Parent != None)
            {
                continue;
            }

            int parent = n < offsets.Length ? None : Array.BinarySearch(offsets, offset);
            if (parent < 0 && !added.TryGetValue(offset, out parent))
            {
                if (count == nodes.Length)
                {
                    Array.Resize(ref nodes, 2 * count);
                }

                added[offset] = parent = count;
                nodes[count++] = new Node(Pack.EntryAt(offset), None);
            }

            nodes[n].Parent = parent;
        }
    }

    /// <summary>Hangs each node below its base, leaves first, which also finds any cycle.</summary>
    private void Link()
    {
        int[] waiting = new int[count], size = new int[count], heaviest = new int[count];
        for (int n = 0; n < count; n++)
        {
            if (nodes[n].Parent == None)
            {
                Roots.Add(n);
            }
            else
            {
                waiting[nodes[n].Parent]++;
            }
        }

        for (int first = 0; first < count; first++)
        {
            for (int n = first; n <= first && waiting[n] == 0 && nodes[n].Parent is not None and int parent; n = parent)
            {
                size[parent] += ++size[n];
                waiting[parent]--;

                // The largest branch goes last, when its base can be dropped: so few bases are ever held at once.
                if (nodes[parent].FirstChild == None)
                {
                    nodes[parent].FirstChild = heaviest[parent] = n;
                }
                else if (size[n] > size[heaviest[parent]])
                {
                    nodes[heaviest[parent]].NextSibling = n;
                    heaviest[parent] = n;
                }
                else
                {
                    (nodes[n].NextSibling, nodes[parent].FirstChild) = (nodes[parent].FirstChild, n);
                }
            }
        }

        if (waiting.AsSpan().IndexOfAnyExcept(0) is >= 0 and int stuck)
        {
            throw Pack.CycleAt(nodes[stuck].Entry.Offset);
        }
    }

    internal struct Node(PackEntry entry, int parent)
    {
        public readonly PackEntry Entry = entry;
        public int Parent = parent;
        public int FirstChild = None;
        public int NextSibling = None;
    }
}
