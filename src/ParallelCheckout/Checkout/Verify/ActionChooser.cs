using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>Decides the action at each path of a plan, and notes the local changes that stand against it.</summary>
internal sealed class ActionChooser(Plan plan, Survey survey, ChangeDetector changes)
{
    private readonly bool protects = plan.Edits.Local == LocalChanges.Protect;
    private readonly List<GitPath> changed = [];

    public static (FileActions Actions, List<GitPath> Changed) Decide(Plan plan, Survey survey, ChangeDetector changes)
    {
        var tracked = new ActionChooser(plan, survey, changes);
        var actions = new FileAction[plan.Work.Length];
        for (int item = 0; item < actions.Length; item++)
        {
            actions[item] = plan.Work[item].Target.Exists ? FileAction.Write : FileAction.None;
        }

        survey.ForEach(
            item => plan.Work[item].Was.Exists && survey[item].Kind != FileKind.Missing,
            survey.Target.NewReader,
            (reader, item) => actions[item] = tracked.Decide(reader, item, actions[item]));

        // As in git, an empty folder stays if the file's own folder, further down, was gone already.
        return (new FileActions(plan, survey, actions, item => survey.Has(survey.Tree.FolderOf(item))),
            tracked.changed);
    }

    /// <param name="write">The action if nothing were there.</param>
    private FileAction Decide(FileReader reader, int item, FileAction write)
    {
        ref readonly var work = ref plan.Work[item];
        var (status, entry) = (survey[item], plan.Expected(work));
        if (status.Kind == FileKind.Blocked)
        {
            // Behind a link the file counts as deleted. A file in place of its folder is a change of the user's.
            bool isChange = protects && entry.Stage == 0 && survey.KindOf(survey.BlockerOf(item)) != FileKind.Link;
            return isChange ? Refuse(work.Path, write) : write;
        }

        // A stashed file may hold its target in another form, such as other line endings.
        if (work.Target == work.Was && work.Saved is null && StaysAsItIs(reader, entry, status))
        {
            return protects ? FileAction.Keep : FileAction.None;
        }

        // A file in the place of a submodule is not the submodule: it stays, and may give way to its equal.
        if (work.Was.Mode == EntryMode.Submodule && status.Kind != FileKind.Folder
            && (!work.Target.Exists || !protects || changes.Holds(reader, work.Path, status, work.Target)))
        {
            return work.Target.Exists ? write | FileAction.Remove : write;
        }

        if (IsProtected(work, entry) && !changes.IsClean(reader, entry, status))
        {
            return Refuse(work.Path, status.Kind == FileKind.Folder ? FileAction.None : write | FileAction.Remove);
        }

        if (status.Kind != FileKind.Folder)
        {
            return write | FileAction.Remove;
        }

        return work.Was.Mode == EntryMode.Submodule && !work.Target.Exists ? FileAction.RemoveFolder : write;
    }

    /// <summary>
    /// As in git, an edit of a conflict gives up its file, and a file that git was told not to watch is checked even
    /// in a forced switch: nobody has been shown its changes.
    /// </summary>
    private bool IsProtected(in PathWork work, in IndexEntry entry) => protects
        ? entry.Stage == 0
        : plan.Edits.IsWholeTree && work.Target != work.Was
            && entry.Has(EntryMarks.AssumeUnchanged | EntryMarks.SkipWorktree)
            && plan.Placement.FactOf(work.Path)?.HadFile != true;

    /// <summary>
    /// Like git, a forced checkout rewrites a file that was merely touched, which is how users renew its line endings.
    /// </summary>
    private bool StaysAsItIs(FileReader reader, in IndexEntry entry, in FileStatus status) =>
        (protects || changes.LookAt(entry, status) != Look.Touched) && changes.IsClean(reader, entry, status);

    /// <summary>The action stands, so that the file is not named again as an obstacle.</summary>
    private FileAction Refuse(GitPath path, FileAction action)
    {
        lock (changed)
        {
            changed.Add(path);
        }

        return action;
    }
}
