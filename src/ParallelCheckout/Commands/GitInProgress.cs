using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Commands;

/// <summary>Git's own commands that stop half-way and wait for the user.</summary>
internal static class GitInProgress
{
    /// <summary>The command that has stopped, or null.</summary>
    public static string? Command(IRepository repository)
    {
        // A series goes on after the user has committed the pick that stopped it.
        string todo = TextFiles.Read(Path.Join(repository.Layout.GitDirectory, "sequencer", "todo")) ?? "";
        return Rebase(repository) ?? Merge(repository) ?? Revert(repository) ?? todo.Split(' ')[0] switch
        {
            "" => null,
            "revert" => "revert",
            _ => "cherry-pick",
        };
    }

    /// <summary>Refuses while a merge or a cherry-pick waits to be committed.</summary>
    public static void RefuseMerge(IRepository repository) => Refuse(Merge(repository));

    public static void RefuseRebase(IRepository repository) => Refuse(Rebase(repository));

    public static void RefuseAny(IRepository repository) =>
        Refuse(Rebase(repository) ?? Merge(repository) ?? Revert(repository));

    private static string? Merge(IRepository repository) =>
        Has(repository, "MERGE_HEAD") ? "merge" : repository.ReadRef("CHERRY_PICK_HEAD").IsNone ? null : "cherry-pick";

    private static string? Rebase(IRepository repository) =>
        Has(repository, "rebase-apply/applying") ? "am"
        : Has(repository, "rebase-apply") || Has(repository, "rebase-merge") ? "rebase"
        : null;

    private static string? Revert(IRepository repository) => repository.ReadRef("REVERT_HEAD").IsNone ? null : "revert";

    private static bool Has(IRepository repository, string name) =>
        Path.Exists(Path.Join(repository.Layout.GitDirectory, name));

    private static void Refuse(string? command)
    {
        if (command is not null)
        {
            throw CheckoutException.Fatal(
                $"'git {command}' is not finished. First run 'git {command} --continue' or 'git {command} --abort'.");
        }
    }
}
