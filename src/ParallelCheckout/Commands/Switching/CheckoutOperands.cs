using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Switching;

/// <summary>Tells the revision from the paths among the operands of <c>checkout</c>.</summary>
internal static class CheckoutOperands
{
    /// <summary>
    /// Divides <paramref name="operands"/>, which come before any "--"; <paramref name="paths"/> is null
    /// when there is none.
    /// </summary>
    public static (string? Revision, string[] Pathspecs) Divide(
        Workspace workspace, SwitchRequest request, string[] operands, string[]? paths)
    {
        if (paths is not null || operands.Length == 0)
        {
            return operands.Length > 1
                ? throw CheckoutException.Fatal(
                    $"only one reference expected, {operands.Length} given: '{operands[1]}' is a second before '--'.")
                : (operands is [var revision] ? revision : null, paths ?? []);
        }

        string first = operands[0];
        bool isKnown = !Revisions.Find(workspace.Repository, first).IsNone;
        if (!isKnown && (operands.Length > 1 || BranchSetup.Guess(workspace.Repository, first, request.Guess) is null))
        {
            return (null, operands);
        }

        // A lone name that is known is a switch, even when a file has that name too.
        if (!isKnown || operands.Length > 1)
        {
            RefuseFileName(workspace.Invocation, first);
        }

        return (first, operands[1..]);
    }

    /// <summary>For a revision that no "--" follows: the wrong reading of it would throw work away.</summary>
    public static void RefuseFileName(Invocation invocation, string revision)
    {
        if (Path.Exists(Path.Join(invocation.Directory, revision)))
        {
            throw CheckoutException.Fatal(
                $"ambiguous argument '{revision}': both revision and filename. "
                + "Put '--' after a revision, and before paths.");
        }
    }
}
