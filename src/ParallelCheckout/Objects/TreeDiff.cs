using ParallelCheckout.Threading;

namespace ParallelCheckout.Objects;

/// <summary>
/// The leaves in which two trees differ, in index order. Equal subtrees are never read. The size of the
/// result is known before it is built, so a few trees that name each other a billion times cost nothing.
/// </summary>
internal sealed class TreeDiff
{
    /// <summary>Git's own default for core.maxTreeDepth.</summary>
    public const int DeepestTree = 2048;
    public const int MostEntries = 20_000_000;
    public const int MostPathBytes = 2_000_000_000;

    private readonly TreeChange[] changes;
    private readonly byte[] paths;
    private byte[] prefix = new byte[256];
    private int changeCount;
    private int pathBytes;

    private TreeDiff(TreePair root)
    {
        changes = new TreeChange[root.Leaves.Count];
        paths = GC.AllocateUninitializedArray<byte>((int)root.Leaves.PathBytes);
        Expand(root, 0);
    }

    public static TreeChange[] List(ObjectStore store, ObjectId tree, WorkerPool? pool) =>
        Compare(store, default, tree, pool);

    public static TreeChange[] Compare(ObjectStore store, ObjectId oldTree, ObjectId newTree, WorkerPool? pool)
    {
        if (oldTree == newTree)
        {
            return [];
        }

        var root = new TreePair(oldTree, newTree);
        Load(store, root, pool ?? new WorkerPool(1, store.Storage, CancellationToken.None));
        Measure(root, 1);
        return new TreeDiff(root).changes;
    }

    private static void Load(ObjectStore store, TreePair root, WorkerPool pool)
    {
        var trees = new JoinedTrees();
        HashSet<TreePair> known = [root];
        List<TreePair> level = [root];
        for (int depth = 1; level.Count > 0; depth++)
        {
            RequireDepth(depth);
            if (store.Fetcher is not null)
            {
                var ids = level.SelectMany(pair => pair.Ids);
                store.Recover([.. ids.Where(id => id != store.Format.EmptyTree && !trees.Contains(id))]);
            }

            pool.Run(level.Count, store.NewReader, (reader, i) => level[i].Load(reader, trees), batch: 24);
            List<TreePair> next = [];
            foreach (var folders in level.ConvertAll(pair => pair.Folders))
            {
                for (int i = 0; i < folders.Count; i++)
                {
                    if (known.Add(folders[i].Pair))
                    {
                        next.Add(folders[i].Pair);
                    }
                    else if (known.TryGetValue(folders[i].Pair, out var first))
                    {
                        folders[i] = (folders[i].NameLength, first);
                    }
                }
            }

            level = next;
        }
    }

    private static void Measure(TreePair pair, int depth)
    {
        RequireDepth(depth + Math.Max(pair.Height - 1, 0));
        if (pair.Height > 0)
        {
            return;
        }

        var (count, bytes) = pair.Leaves;
        long folders = 0;
        int height = 0;
        foreach (var (nameLength, child) in pair.Folders)
        {
            Measure(child, depth + 1);
            count += child.Leaves.Count;
            bytes += child.Leaves.PathBytes + (child.Leaves.Count * (nameLength + 1));
            folders += child.FolderCount + 1;
            height = Math.Max(height, child.Height);
        }

        if (count + folders > MostEntries || bytes > MostPathBytes)
        {
            throw CheckoutException.BadRevision(
                $"the tree has more than {MostEntries:N0} entries or 2 GB of path names, which is the limit. "
                + "Check it with 'git fsck'.");
        }

        (pair.Leaves, pair.FolderCount, pair.Height) = ((count, bytes), folders, height + 1);
    }

    private static void RequireDepth(int depth)
    {
        if (depth > DeepestTree)
        {
            throw CheckoutException.BadRevision(
                $"the tree nests more than {DeepestTree} folders deep, which is the limit. Check it with 'git fsck'.");
        }
    }

    private void Expand(TreePair pair, int prefixLength)
    {
        int folder = 0;
        for (var walk = pair.Differences(); walk.MoveNext();)
        {
            var name = walk.Name;
            int length = prefixLength + name.Length;
            if (walk.IsFolder)
            {
                if (prefix.Length <= length)
                {
                    Array.Resize(ref prefix, 2 * length);
                }

                name.CopyTo(prefix.AsSpan(prefixLength));
                prefix[length] = GitPath.Separator;
                Expand(pair.Folders[folder++].Pair, length + 1);
                continue;
            }

            prefix.AsSpan(0, prefixLength).CopyTo(paths.AsSpan(pathBytes));
            name.CopyTo(paths.AsSpan(pathBytes + prefixLength));
            ref var change = ref changes[changeCount++];
            change.Path = new GitPath(paths, pathBytes, length);
            change.Old = walk.Old;
            change.New = walk.New;
            pathBytes += length;
        }
    }
}
