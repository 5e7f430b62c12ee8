using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Commands;

/// <summary>Git's own commands that stop half-way and wait for the user.</summary>
internal static class GitInProgress
{
    /// <summary>Refuses while a merge or a cherry-pick waits to be committed.</summary>
    public static void RefuseMerge(IRepository repository)
    {
        Refuse(Has(repository, "MERGE_HEAD"), "merge");
        Refuse(!repository.ReadRef("CHERRY_PICK_HEAD").IsNone, "cherry-pick");
    }

    public static void RefuseRebase(IRepository repository)
    {
        Refuse(Has(repository, "rebase-apply/applying"), "am");
        Refuse(Has(repository, "rebase-apply") || Has(repository, "rebase-merge"), "rebase");
    }

    public static void RefuseAny(IRepository repository)
    {
        RefuseRebase(repository);
        RefuseMerge(repository);
        Refuse(!repository.ReadRef("REVERT_HEAD").IsNone, "revert");
    }

    private static bool Has(IRepository repository, string name) =>
        Path.Exists(Path.Join(repository.Layout.GitDirectory, name));

    private static void Refuse(bool inProgress, string command)
    {
        if (inProgress)
        {
            throw CheckoutException.Fatal(
                $"'git {command}' is not finished. First run 'git {command} --continue' or 'git {command} --abort'.");
        }
    }
}
