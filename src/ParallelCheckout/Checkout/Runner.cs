using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.Checkout.Commit;
using ParallelCheckout.Checkout.Submodules;
using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout;

/// <summary>Content that is still being downloaded when its checkout begins.</summary>
/// <param name="AwaitProof">
/// Returns once all of it is in the repository, and fails if it is not to be used. If the edits had left out folders
/// that were still to come, it gives the whole edits.
/// </param>
internal sealed record LateContent(IArrivingObjects Objects, Func<Edits?> AwaitProof);

/// <summary>
/// The one line of values behind everything that writes files. Each stage returns a new value and changes none:
/// <code>Edits → Plan → Survey → CheckedPlan → Written → index, refs, hooks</code>
/// </summary>
internal sealed class Runner(TargetFolder target, PhaseClock clock)
{
    /// <summary>Changes no file, index or ref, in a submodule either.</summary>
    public CheckedPlan Check(GitIndex index, Edits edits, Placement placement, IReadOnlyList<Step> steps)
    {
        var workspace = target.Workspace;
        Plan plan = NamePlanner.Make(target, index, edits, placement);
        Survey survey = Survey.Take(target, plan.WorkPaths());
        clock.Lap("plan");
        var moves = steps.Any(step => step is UpdateSubmodules) ? SubmoduleRehearsal.Planned(workspace, plan) : null;
        var leaving = moves is null ? null : SubmoduleRehearsal.Leaving(workspace, moves);
        var checkedPlan = Verifier.Check(plan, survey, leaving);
        steps.Check(workspace.Repository);
        if (moves is not null)
        {
            // A submodule may have lost its name to another path meanwhile.
            moves.RemoveAll(move => checkedPlan.Survey.Tree.Find(move.Path) < 0);
            checkedPlan = checkedPlan with { Submodules = new SubmoduleRehearsal(workspace, edits.Local).Run(moves) };
        }

        clock.Lap("guard");
        return checkedPlan;
    }

    public CheckoutReport Run(CheckedPlan plan, Ending ending, LateContent? late = null)
    {
        var (report, applier) = (new CheckoutReport(), new Applier(plan, clock));
        try
        {
            if (late is not null)
            {
                ending.Record(plan);
                applier.WriteArriving(late.Objects);
                if (late.AwaitProof() is { } whole)
                {
                    // All that is there is our own, so the place still counts as empty.
                    plan = new Runner(new TargetFolder(plan.Workspace, target.Files) { Exists = false }, clock)
                        .Check(plan.Plan.Before, whole, plan.Plan.Placement.WithoutFacts(), []);
                    applier = applier.GoOnWith(plan);
                    ending.Record(plan);
                }

                report.Download = new DownloadReport(WhyNotOnePass: null, applier.CountWritten());
            }
            else if (!ending.HasBegun && plan.Submodules is { Vacates: true } leaving)
            {
                // Downloads come before even this change, and what the survey saw does not outlast it.
                Content.Download(plan).Dispose();
                ending.Record(plan);
                report.Include(default, leaving.Vacate());
                plan = Check(plan.Plan.Before, plan.Plan.Edits, plan.Plan.Placement, []) with { Submodules = leaving };
                applier = new Applier(plan, clock);
            }

            using Content content = Content.Download(plan, applier.HasWritten);
            ending.Begin(plan);
            clock.Lap("prepare");
            report.Saved.AddRange(SavedFiles.Keep(plan.Workspace, plan.ToSave));
            Written written = applier.Write(content);
            report.Include(default, plan.Submodules?.Fill() ?? new());
            var skips = plan.SkipsWith(written.LateSkips);
            ending.Commit(plan, written, skips);
            clock.Lap("commit");
            Reports.Add(report, plan, written, skips);
        }
        catch (Exception failure) when (ending.HasBegun)
        {
            throw ending.Fail(failure, plan, applier);
        }

        ending.RunHooks();
        return clock.Stamp(report);
    }
}
