using ParallelCheckout.Naming;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout;

/// <summary>
/// We write a path of any length, but git for Windows then takes it for deleted unless <c>core.longpaths</c> is set.
/// </summary>
internal static class LongPathAdvice
{
    private const string Key = "core.longpaths";

    public static void Give(Workspace workspace, Plan plan)
    {
        var repository = workspace.Repository;
        int rootLength = workspace.WorkTree.Root.Length;
        int first = repository.Config.GetBool(Key) == true ? plan.Work.Length : 0;
        while (first < plan.Work.Length
            && !(plan.Work[first].Does(Steps.Write) && LongPaths.IsTooLong(plan.Work[first].Path, rootLength)))
        {
            first++;
        }

        if (first == plan.Work.Length)
        {
            return;
        }

        bool sets = workspace.IsNewClone && !workspace.Invocation.DryRun;
        if (sets)
        {
            repository.SetConfig(Key, "true");
        }

        workspace.Invocation.Feedback.Warn(
            $"paths such as '{plan.Work[first].Path}' are longer than git for Windows handles by default, so "
                + (sets
                    ? $"{Key} is now set in this clone."
                    : $"git will not see them until you run 'git config {Key} true'."));
    }
}
