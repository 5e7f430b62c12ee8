using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.Naming;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout;

/// <summary>
/// We write a path of any length, but git for Windows then takes it for deleted unless <c>core.longpaths</c> is set.
/// </summary>
internal static class LongPathAdvice
{
    private const string Key = "core.longpaths";

    public static void Give(Workspace workspace, FileActions actions, List<Skip> skips)
    {
        var (repository, paths) = (workspace.Repository, actions.Tree.Paths);
        if (repository.Config.GetBool(Key) == true)
        {
            return;
        }

        int rootLength = workspace.WorkTree.Root.Length;
        var example = actions.Items(FileAction.Write)
            .Select(item => paths[item])
            .FirstOrDefault(path => LongPaths.IsTooLong(path, rootLength) && !skips.Exists(skip => skip.Path == path));
        if (example.IsRoot)
        {
            return;
        }

        bool sets = workspace.IsNewClone && !workspace.Invocation.DryRun;
        if (sets)
        {
            repository.SetConfig(Key, "true");
        }

        workspace.Invocation.Feedback.Warn(
            $"paths such as '{example}' are longer than git for Windows handles by default, so "
                + (sets
                    ? $"{Key} is now set in this clone."
                    : $"git will not see them until you run 'git config {Key} true'."));
    }
}
