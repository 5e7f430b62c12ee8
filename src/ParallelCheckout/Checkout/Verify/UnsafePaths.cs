using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>Paths that only a hostile tree holds. This check comes before any look at the disk.</summary>
internal static class UnsafePaths
{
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

    private static void Refuse(GitPath path, EntryMode mode, NameRules rules)
    {
        if (PathSafety.Fault(path, mode, rules) is { } fault)
        {
            throw CheckoutException.Fatal(
                $"invalid path '{path}': {fault}. Nothing was changed; choose a revision without this path.");
        }
    }
}
