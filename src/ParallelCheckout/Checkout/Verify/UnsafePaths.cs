using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>
/// Paths that only a hostile tree holds, or that are too long. This comes before any look at the disk.
/// </summary>
internal static class UnsafePaths
{
    /// <summary>Windows' longest path takes no more, whatever its letters.</summary>
    private const int MostPathBytes = 100_000;

    private const int ShownBytes = 300;

    public static void Refuse(Plan plan, NameRules rules)
    {
        foreach (var change in plan.Changes)
        {
            foreach (ref readonly var entry in plan.Entries.StagesAt(change.New))
            {
                Refuse(change.Path, entry.Mode, rules);
            }
        }

        // The index may be as hostile as a tree. A path whose entry is new has just been checked.
        foreach (ref readonly var work in plan.Work.AsSpan())
        {
            if (work.Old >= 0 || work.New < 0 || work.Target.Mode != plan.Entries[work.New].Mode)
            {
                Refuse(work.Path, work.Target.Mode, rules);
            }
        }
    }

    /// <summary>
    /// For a plan that has its skips. A create would find this out only after the old files had gone.
    /// </summary>
    public static void RefuseLongNames(Plan plan, TargetFolder target)
    {
        NameLimit? limit = null;
        foreach (ref readonly var work in plan.Work.AsSpan())
        {
            if (work.Path.Length <= NameLimit.Lowest || !work.Target.Exists)
            {
                continue;
            }

            limit ??= new NameLimit(target.Files.Root, target.Names.Family);
            for (var path = work.Path; !path.IsRoot; path = path.Parent)
            {
                if (!limit.Allows(path.Name))
                {
                    throw Invalid(work.Path, $"this volume allows {limit} in one name");
                }
            }
        }
    }

    private static void Refuse(GitPath path, EntryMode mode, NameRules rules)
    {
        if (path.Length > MostPathBytes && mode != EntryMode.None)
        {
            throw Invalid(path, $"it has more than {MostPathBytes:N0} bytes, which is the limit");
        }

        if (PathSafety.Fault(path, mode, rules) is { } fault)
        {
            throw Invalid(path, fault);
        }
    }

    private static CheckoutException Invalid(GitPath path, string fault)
    {
        string shown = path.Length > ShownBytes ? $"{path.Prefix(ShownBytes)}..." : path.ToString();
        return CheckoutException.BadRevision(
            $"invalid path '{shown}': {fault}. Nothing was changed; choose a revision without this path.");
    }
}
