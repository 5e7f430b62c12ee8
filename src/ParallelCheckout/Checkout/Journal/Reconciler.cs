using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Journal;

/// <summary>Where a recovery is to lead.</summary>
internal sealed record RecoveryGoal(Direction Direction)
{
    /// <summary>A file that is neither side's stays where it is, and is not moved aside.</summary>
    public bool LeavesEdits { get; init; }

    /// <summary>The operation's files go, and nothing old comes back but a submodule's folder.</summary>
    public bool OnlyRemoves { get; init; }

    /// <summary>Paths whose content cannot be had, which stay as they are.</summary>
    public HashSet<GitPath> GivenUp { get; init; } = [];
}

/// <summary>
/// Checks an interrupted plan: decides from the disk what is left to do in either direction. It refuses nothing.
/// Whatever is in the way and is neither side's content is to be saved first.
/// </summary>
internal sealed class Reconciler(
    RecordedPlan recorded, RecoveryGoal goal, Plan plan, Survey survey, ChangeDetector before, ChangeDetector after)
{
    private readonly List<Obstacle> unknown = [];
    private volatile bool omitsLocalChanges;

    public static CheckedPlan Check(TargetFolder target, RecordedPlan recorded, RecoveryGoal goal)
    {
        UnsafePaths.Refuse(recorded.Plan, target.Names.Rules);
        var plan = goal.Direction == Direction.Forward ? recorded.Plan : Reversed(recorded, goal);
        plan = plan with { Placement = PlacementOf(target.Workspace.Repository, plan.Entries) };
        var found = Survey.Take(target, plan.WorkPaths());

        // A file that answers to two of the names is the old side's until it has been touched.
        int? Claim(int item) => recorded.LooksAsSeen(item, found[item]) ? 0
            : recorded.Plan.Work[item].Target.Exists ? 1
            : 2;
        var (survey, respellings) = SharedNames.Separate(plan, found, Claim);

        // Each side's files were converted by that side's attributes.
        using var before = DetectorOf(survey, recorded.Plan.Before.Entries);
        using var after = DetectorOf(survey, recorded.Plan.Entries);
        var reconciler = new Reconciler(recorded, goal, plan, survey, before, after);
        var chosen = new FileAction[plan.Work.Length];
        survey.ForEach(_ => true, target.NewReader, (reader, item) => chosen[item] = reconciler.Decide(reader, item));
        var actions = new FileActions(plan, survey, chosen, emptiesFolders: _ => true);
        var inTheWay = ObstacleSearch.Run(actions);
        return new CheckedPlan(actions, inTheWay, respellings, goal.OnlyRemoves ? [] : plan.Placement.Skips)
        {
            ToSave = [.. reconciler.unknown, .. inTheWay.Files],
            OmitsLocalChanges = reconciler.omitsLocalChanges,
        };
    }

    private static ChangeDetector DetectorOf(Survey survey, IndexEntry[] entries) =>
        new(
            survey.Target.Workspace,
            default,
            () => AttributeFiles.ForReading(survey, entries, AttributeSource.IndexFirst));

    private static Placement PlacementOf(IRepository repository, IndexEntry[] entries)
    {
        var placement = new Placement
        {
            Listed = SkipList.Read(repository.Layout.GitDirectory),
            StaysSparse = SparseSettings.Mode(repository.Config) != SparseMode.Off,
        };
        return placement.With(placement.StillMarked(entries));
    }

    /// <summary>The index stays as it is, and a file that the user had deleted is not brought back.</summary>
    private static Plan Reversed(RecordedPlan recorded, RecoveryGoal goal)
    {
        var (plan, work) = (recorded.Plan, new PathWork[recorded.Plan.Work.Length]);
        for (int item = 0; item < work.Length; item++)
        {
            var (path, was, target, old, _) = plan.Work[item];
            bool returns = recorded.Seen[item].Exists && (!goal.OnlyRemoves || was.Mode == EntryMode.Submodule);
            work[item] = new PathWork(path, target, returns ? was : default, old, old);
        }

        return plan with
        {
            Edits = plan.Edits with { IsWholeTree = false },
            Entries = plan.Before.Entries,
            Changes = [],
            Work = work
        };
    }

    private FileAction Decide(FileReader reader, int item)
    {
        ref readonly var work = ref plan.Work[item];
        var write = work.Target.Exists ? FileAction.Write : FileAction.None;
        if (goal.GivenUp.Count > 0 && goal.GivenUp.Contains(work.Path))
        {
            return Omit(work);
        }

        if (survey[item].Kind != FileKind.Folder)
        {
            return survey[item].Exists ? DecideFile(reader, item, write) : write;
        }

        // A folder that was there from the start is the user's or a submodule's, not something to undo.
        if (goal.Direction == Direction.Back && recorded.Seen[item].Kind == FileKind.Folder)
        {
            return FileAction.None;
        }

        return work.Leaves && work.Was.Mode == EntryMode.Submodule ? FileAction.RemoveFolder : write;
    }

    private FileAction Omit(in PathWork work)
    {
        if (work.Target.Exists && (work.Old < 0 || plan.Before.Entries[work.Old].Item() != work.Target))
        {
            omitsLocalChanges = true;
        }

        return FileAction.None;
    }

    private FileAction DecideFile(FileReader reader, int item, FileAction write)
    {
        ref readonly var work = ref plan.Work[item];
        var now = survey[item];
        bool looksAsSeen = recorded.LooksAsSeen(item, now);
        if (looksAsSeen && goal.Direction == Direction.Back)
        {
            // The operation never got to it, so it keeps even the changes that -f was about to discard.
            return FileAction.None;
        }

        // Where both sides hold one blob, the file was to be rewritten for its form, which the hash cannot see.
        var (wanted, other) = goal.Direction == Direction.Forward ? (after, before) : (before, after);
        if (!looksAsSeen && work.Was.Id != work.Target.Id && wanted.Holds(reader, work.Path, now, work.Target))
        {
            return FileAction.Keep;
        }

        bool isKnown = (looksAsSeen && !ChangeDetector.IsRacy(now.Stat.Modified, recorded.Time))
            || other.Holds(reader, work.Path, now, work.Was)
            || wanted.Holds(reader, work.Path, now, work.Target);
        if (!isKnown && goal.LeavesEdits)
        {
            return Omit(work);
        }

        if (!isKnown)
        {
            lock (unknown)
            {
                unknown.Add(new Obstacle(work.Path, now));
            }
        }

        return FileAction.Remove | write;
    }
}
