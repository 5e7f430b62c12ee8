using CsCheck;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;

namespace ParallelCheckout.Tests.Planning;

/// <summary>The planner against a model made of dictionaries. Git itself judges it in the random switches.</summary>
public sealed class PlannerTests
{
    private static readonly string[] Paths = ["a", "a.txt", "a/b", "a/b/c", "a/b0", "a0", "b", "b/a"];

    private static readonly Gen<SortedDictionary<string, TreeItem>> Trees =
        Gen.Int[0, 3].Array[Paths.Length].Select(choices =>
        {
            var tree = new SortedDictionary<string, TreeItem>(StringComparer.Ordinal);
            foreach (var (path, choice) in Paths.Zip(choices).Where(pair => pair.Second > 1))
            {
                if (!tree.Keys.Any(other => Clash(other, path)))
                {
                    tree[path] = new TreeItem(EntryMode.File, ObjectFormat.Sha1.Hash(ObjectType.Blob, [(byte)choice]));
                }
            }

            return tree;
        });

    [Fact]
    public void A_one_way_merge_gives_the_tree_whatever_the_index_held()
    {
        Seeded.Check(Gen.Select(Trees, Trees), 2000, pair =>
        {
            var index = IndexOf(pair.Item1);

            var plan = Planner.Make(
                index, TreeEdits.OneWay(index.Entries, Difference([], pair.Item2)), new Placement());

            Assert.Equal(pair.Item2, Model(plan.Entries));
            Assert.Equal(
                Difference(pair.Item1, pair.Item2).Select(change => change.Path),
                plan.Changes.Select(change => change.Path));
        });
    }

    [Fact]
    public void A_two_way_merge_keeps_every_staged_change_or_refuses()
    {
        int carried = 0;
        Seeded.Check(Gen.Select(Trees, Trees, Trees), 6000, trees =>
        {
            var (head, staged, target) = trees;
            var index = IndexOf(staged);

            var plan = Planner.Make(index, TreeEdits.TwoWay(index.Entries, Difference(head, target)), new Placement());

            var expected = Paths.ToDictionary(path => path, path =>
                (staged.GetValueOrDefault(path) == head.GetValueOrDefault(path) ? target : staged)
                    .GetValueOrDefault(path))
                .Where(pair => pair.Value.Exists).ToDictionary();
            bool conflicts = Paths.Any(path =>
                new[] { head, staged, target }.Select(tree => tree.GetValueOrDefault(path)).Distinct().Count() == 3)
                || expected.Keys.Any(path => expected.Keys.Any(other => Clash(path, other)));
            Assert.Equal(conflicts, plan.Edits.Conflicts.Count > 0);
            if (!conflicts)
            {
                carried++;
                Assert.Equal(expected, Model(plan.Entries));
                Assert.Equal(expected, After(staged, plan));
            }
        });

        Assert.InRange(carried, 500, 5500);
    }

    [Fact]
    public void The_work_puts_on_disk_exactly_the_entries_that_no_policy_withholds()
    {
        Seeded.Check(Gen.Select(Trees, Trees, Gen.Int, Gen.Int), 2000, sample =>
        {
            var index = IndexOf(sample.Item1);
            Withhold(index.Entries, sample.Item3);
            var edits = TreeEdits.TwoWay(index.Entries, Difference(sample.Item1, sample.Item2));
            var sparse = new Placement
            {
                SparseRules = path => ((sample.Item4 >> Array.IndexOf(Paths, path.ToText())) & 1) == 1
            };
            IndexEntry[] before = [.. index.Entries];

            var plan = Planner.Make(index, edits, sparse);

            Assert.Equal(before, index.Entries);
            Assert.All(plan.Entries, entry => Assert.Equal(sparse.Includes(entry.Path), !entry.IsSkipped));

            Assert.Equal(
                Model(plan.Entries.Where(entry => !entry.IsSkipped)),
                After(Model(index.Entries.Where(entry => !entry.IsSkipped)), plan));
        });

        static void Withhold(IndexEntry[] entries, int bits)
        {
            for (int i = 0; i < entries.Length; i++)
            {
                entries[i].Marks = ((bits >> i) & 1) == 1 ? EntryMarks.SkipWorktree : EntryMarks.None;
            }
        }
    }

    private static bool Clash(string file, string path) => path.StartsWith(file + "/", StringComparison.Ordinal);

    private static GitIndex IndexOf(SortedDictionary<string, TreeItem> tree) =>
        new()
        {
            Entries =
            [
                .. tree.Select(pair =>
                    new IndexEntry { Path = GitPath.From(pair.Key), Mode = pair.Value.Mode, Id = pair.Value.Id })
            ]
        };

    private static Dictionary<string, TreeItem> Model(IEnumerable<IndexEntry> entries) =>
        entries.ToDictionary(entry => entry.Path.ToText(), entry => entry.Item());

    private static TreeChange[] Difference(
        SortedDictionary<string, TreeItem> from, SortedDictionary<string, TreeItem> to) =>
    [
        .. Paths.Select(path => new TreeChange
        {
            Path = GitPath.From(path),
            Old = from.GetValueOrDefault(path),
            New = to.GetValueOrDefault(path)
        })
            .Where(change => change.Old != change.New),
    ];

    private static Dictionary<string, TreeItem> After(IDictionary<string, TreeItem> disk, Plan plan)
    {
        var after = new Dictionary<string, TreeItem>(disk);
        foreach (var work in plan.Work)
        {
            Assert.Equal(after.GetValueOrDefault(work.Path.ToText()), work.Was);
            after[work.Path.ToText()] = work.Target;
        }

        return after.Where(pair => pair.Value.Exists).ToDictionary();
    }
}
