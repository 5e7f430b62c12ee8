using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.Checkout.Commit;
using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.Index;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout;

/// <summary>
/// The one line of values behind everything that writes files. Each stage returns a new value and changes none:
/// <code>Edits → Plan → Survey → CheckedPlan → Written → index, refs, hooks</code>
/// </summary>
internal sealed class Runner(TargetFolder target, PhaseClock clock)
{
    /// <summary>Only reads. A refusal here has changed nothing.</summary>
    public CheckedPlan Check(GitIndex index, Edits edits, Placement placement, IReadOnlyList<Step> steps)
    {
        Plan plan = NamePlanner.Make(target, index, edits, placement);
        Survey survey = Survey.Take(target, plan.WorkPaths());
        clock.Lap("plan");
        CheckedPlan checkedPlan = Verifier.Check(plan, survey, steps);
        clock.Lap("guard");
        return checkedPlan;
    }

    public CheckoutReport Run(CheckedPlan plan, Ending ending) => Run(new Applier(plan, clock), ending);

    /// <param name="applier">It may have written some files from a pack that was arriving.</param>
    public CheckoutReport Run(Applier applier, Ending ending)
    {
        var plan = applier.Plan;
        try
        {
            using Content content = Content.Download(plan, applier.HasWritten);
            ending.Begin(plan, clock);
            Written written = applier.Write(content);
            var skips = plan.SkipsWith(written.LateSkips);
            ending.Commit(plan, written, skips, clock);
            Reports.Add(clock.Report, plan, written, skips, ending.Guard);
        }
        catch (Exception failure) when (ending.HasBegun)
        {
            throw ending.Fail(failure, plan, applier);
        }

        ending.RunHooks();
        return clock.Finish();
    }

    /// <summary>What a run would report, for a dry run.</summary>
    public CheckoutReport Forecast(CheckedPlan plan)
    {
        Reports.AddForecast(clock.Report, plan);
        return clock.Finish();
    }
}
