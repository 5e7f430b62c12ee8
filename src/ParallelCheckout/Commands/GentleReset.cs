using ParallelCheckout.Checkout;
using ParallelCheckout.Checkout.Submodules;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands;

/// <summary>
/// What a reset that is not hard does with staged changes. Those that are only in a file always stay.
/// </summary>
internal enum StagedChanges
{
    /// <summary><c>--keep</c>.</summary>
    Unstage,

    /// <summary><c>--merge</c>.</summary>
    Discard,
}

/// <summary><c>reset --keep</c> and <c>reset --merge</c>.</summary>
internal static class GentleReset
{
    /// <summary>A null <paramref name="revision"/> is HEAD.</summary>
    public static CheckoutReport Run(Workspace workspace, string? revision, StagedChanges staged)
    {
        string name = revision ?? RefNames.Head;
        var (repository, objects) = (workspace.Repository, workspace.Objects);
        using var operation = Operation.Begin(workspace, $"reset to {name}");
        using var reader = objects.NewReader();
        var (head, index) = (repository.ReadHead(), operation.Index);
        var commit = HardReset.Target(repository, reader, head, name);
        var tree = Revisions.TreeOf(reader, commit);
        var leaves = TreeDiff.List(objects, tree, workspace.Pool);
        Edits edits;
        if (staged == StagedChanges.Discard)
        {
            edits = ResetEdits.Merge(index.Entries, leaves);
        }
        else if (index.HasUnmerged || File.Exists(Path.Join(repository.Layout.GitDirectory, "MERGE_HEAD")))
        {
            throw CheckoutException.Fatal(
                "Cannot do a keep reset in the middle of a merge. Finish it, or use --merge.");
        }
        else
        {
            var headTree = reader.PeelToTree(Revisions.Known(head.Commit, RefNames.Head));
            edits = ResetEdits.Keep(index.Entries, TreeDiff.Compare(objects, headTree, tree, workspace.Pool), leaves);
        }

        var steps = commit.IsNone ? [] : HardReset.Steps(repository, head, commit, name);
        return operation.Run(edits, [.. steps, .. MergeState.End(repository), .. SubmoduleUpdate.Wanted(workspace)]);
    }
}
