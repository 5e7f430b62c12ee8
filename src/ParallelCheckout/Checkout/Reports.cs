using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.SkippedPaths;

namespace ParallelCheckout.Checkout;

/// <summary>Tells the user and the report what came of a plan.</summary>
internal static class Reports
{
    public static void Add(CheckoutReport report, CheckedPlan plan, Written written, List<Skip> skips)
    {
        report.FilesWritten -= written.LostFiles;
        report.BytesWritten += written.Bytes;
        Add(report, plan, skips);
    }

    /// <summary>What a run would report, for a dry run.</summary>
    public static CheckoutReport Forecast(CheckedPlan plan)
    {
        var report = plan.Submodules?.Forecast ?? new();
        Add(report, plan, plan.Skips);
        return report;
    }

    private static void Add(CheckoutReport report, CheckedPlan plan, List<Skip> skips)
    {
        var (actions, work) = (plan.Actions, plan.Plan.Work);
        for (int item = 0; item < work.Length; item++)
        {
            report.FilesWritten += actions.Does(item, FileAction.Write) && work[item].Target.Mode != EntryMode.Submodule
                ? 1
                : 0;
            report.FilesRemoved += actions[item] == FileAction.Remove ? 1 : 0;
        }

        var entries = plan.Plan.Entries;
        report.Conflicts = Array.ConvertAll(
            Array.FindAll(plan.Plan.Changes, change => change.New >= 0 && entries[change.New].Stage != 0),
            change => change.Path.ToText());
        LeavingFiles.WarnOfKept(plan.Plan, plan.Workspace.Invocation.Feedback);
        if (skips.Count > 0)
        {
            report.Skipped = [.. SkipPolicy.Report(plan.Target, plan.Plan, skips), .. report.Skipped];
        }

        if (plan.Target.Names.Rules.WindowsNames && !plan.Target.IsExport)
        {
            LongPathAdvice.Give(plan.Workspace, actions, skips);
        }
    }
}
