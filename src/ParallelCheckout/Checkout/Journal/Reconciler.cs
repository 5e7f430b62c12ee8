using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Journal;

internal enum Direction
{
    Forward,
    Back,
}

/// <summary>
/// Guard's counterpart for an interrupted plan: decides from the disk what is left to do in either direction.
/// It refuses nothing. Whatever is in the way and is neither side's content is saved first.
/// </summary>
internal sealed class Reconciler(
    Workspace workspace, JournalHeader operation, Plan recorded, Direction direction, Ledger skips)
{
    private readonly List<Obstacle> unknown = [];

    /// <param name="plan">The plan that leads from the present disk to the wanted side.</param>
    public Site Run(CheckoutReport report, out Plan plan)
    {
        plan = direction == Direction.Forward ? recorded with { Work = [.. recorded.Work] } : Reversed();
        Verifier.CheckPaths(recorded, skips.Settings.Rules);
        var site = new Site(workspace.WorkTree, workspace.Pool, plan.Work);
        site.Survey();
        skips.CarryOver(plan.Entries);

        // A file that answers to two of the names is the old side's until it has been touched.
        SharedNames.Separate(site, plan, skips, item => LooksAsSeen(site.Work[item].Status, recorded.Work[item]) ? 0
            : recorded.Work[item].Target.Exists ? 1
            : 2);

        // Each side's files were converted by that side's attributes.
        using var before = StateOf(site, recorded.Before.Entries);
        using var after = StateOf(site, recorded.Entries);
        site.ForEach(
            site.Where(_ => true),
            () => new FileReader(site.Files, workspace.Objects),
            (reader, i) => Decide(site, i, reader, before, after));
        site.MarkFolders(mayEmptyFolders: _ => true);
        var obstacles = Obstacles.Find(site).FindAll(obstacle => obstacle.MustGo && obstacle.Kind != FileKind.Folder);
        site.Debris.AddRange(obstacles.Select(obstacle => obstacle.Path));
        unknown.AddRange(obstacles);
        if (unknown.Count > 0 && !workspace.Invocation.DryRun)
        {
            SavedFiles.Keep(workspace, unknown, report);
        }

        return site;
    }

    private ChangeDetector StateOf(Site site, IndexEntry[] entries) =>
        new(workspace, default, () => AttributeFiles.ForReading(workspace, site, entries, AttributeSource.IndexFirst));

    /// <summary>The index stays as it is, and a file that the user had deleted is not brought back.</summary>
    private Plan Reversed()
    {
        var work = Array.ConvertAll(recorded.Work, forward => new PathWork
        {
            Path = forward.Path,
            Was = forward.Target,
            Target = forward.Status.Exists ? forward.Was : default,
            Old = forward.Old,
            New = forward.Old,
        });
        return new Plan(
            recorded.Before, recorded.Edits with { IsWholeTree = false }, [.. recorded.Before.Entries], [], work);
    }

    private void Decide(Site site, int item, FileReader reader, ChangeDetector before, ChangeDetector after)
    {
        ref var work = ref site.Work[item];
        ref readonly var forward = ref recorded.Work[item];
        var now = work.Status;
        var write = work.Target.Exists ? Steps.Write : Steps.None;
        if (!now.Exists || now.Kind == FileKind.Folder)
        {
            // A folder that was there from the start is the user's or a submodule's, not something to undo.
            bool stays = direction == Direction.Back
                && now.Kind == FileKind.Folder
                && forward.Status.Kind == FileKind.Folder;
            work.Steps = stays ? Steps.None : write;
            if (now.Kind == FileKind.Folder && !stays && work.Was.Mode == EntryMode.Submodule && !work.Target.Exists)
            {
                lock (unknown)
                {
                    site.OldFolders.Add(work.Path);
                }
            }

            return;
        }

        bool looksAsSeen = LooksAsSeen(now, forward);
        if (looksAsSeen && direction == Direction.Back)
        {
            // The operation never got to it, so it keeps even the changes that -f was about to discard.
            return;
        }

        bool isUntouched = looksAsSeen && !ChangeDetector.IsRacy(now.Stat.Modified, operation.Recorded);
        var (wanted, other) = direction == Direction.Forward ? (after, before) : (before, after);
        if (!looksAsSeen && wanted.Holds(reader, work.Path, now, work.Target) && IsConvertedAlike(work))
        {
            work.Steps = Steps.Settled;
            return;
        }

        work.Steps = Steps.Remove | write;
        if (!isUntouched
            && !other.Holds(reader, work.Path, now, work.Was)
            && !wanted.Holds(reader, work.Path, now, work.Target))
        {
            lock (unknown)
            {
                unknown.Add(new Obstacle(work.Path, now.Kind));
            }
        }
    }

    private static bool LooksAsSeen(in FileStatus now, in PathWork forward) =>
        now.Kind == forward.Status.Kind && now.Stat with { Device = 0, User = 0, Group = 0 } == forward.Status.Stat;

    /// <summary>
    /// Where both sides hold one blob, the file was to be rewritten for its form, which the hash cannot see.
    /// </summary>
    private static bool IsConvertedAlike(in PathWork work) => work.Was.Id != work.Target.Id;
}
