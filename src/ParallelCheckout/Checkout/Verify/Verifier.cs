using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>
/// Decides the steps for each path from what the survey found, and refuses a plan that would lose work. It
/// changes nothing.
/// </summary>
internal sealed class Verifier(Workspace workspace, Plan plan, Site site, ChangeDetector local)
{
    private readonly bool protects = plan.Edits.Local == LocalChanges.Protect;
    private readonly List<GitPath> changed = [];
    private readonly List<GitPath> untracked = [];

    /// <summary>Files that a submodule takes away with it before the plan is applied.</summary>
    public HashSet<GitPath>? Leaving { get; init; }

    /// <summary>Fails on a path that only a hostile tree holds. It comes before any look at the disk.</summary>
    public static void CheckPaths(Plan plan, NameRules rules)
    {
        foreach (var change in plan.Changes)
        {
            if (change.New >= 0)
            {
                Check(change.Path, plan.Entries[change.New].Mode);
            }
        }

        // The index may be as hostile as a tree. A path whose entry changed has just been checked.
        foreach (ref readonly var work in plan.Work.AsSpan())
        {
            if (work.Old >= 0 || work.New < 0)
            {
                Check(work.Path, work.Target.Mode);
            }
        }

        void Check(GitPath path, EntryMode mode)
        {
            if (PathSafety.Fault(path, mode, rules) is { } fault)
            {
                throw CheckoutException.Fatal(
                    $"invalid path '{path}': {fault}. Nothing was changed; choose a revision without this path.");
            }
        }
    }

    /// <param name="ignoredFiles">Whether ignored files may be overwritten, as they may in a work tree.</param>
    public void Run(IgnoredFiles ignoredFiles)
    {
        foreach (ref var work in site.Work.AsSpan())
        {
            work.Steps = work.Target.Exists ? Steps.Write : Steps.None;
        }

        site.ForEach(
            site.Where(i => site.Work[i].Status.Kind != FileKind.Missing),
            () => new FileReader(site.Files, workspace.Objects),
            Decide);

        // As in git, an empty folder stays if the file's own folder, further down, was gone already.
        site.MarkFolders(mayEmptyFolders: item => site.FolderOf(item).Found == FileKind.Folder);
        var obstacles = Obstacles.Find(site);

        // Files in a new submodule's folder are in nobody's way unless it is to be filled.
        obstacles.RemoveAll(obstacle => Leaving?.Contains(obstacle.Path) ?? !obstacle.MustGo);

        var repositories = protects ? SortOut(obstacles, ignoredFiles) : [];
        site.Debris.AddRange(obstacles.Where(obstacle => obstacle.MustGo && obstacle.Kind != FileKind.Folder)
            .Select(obstacle => obstacle.Path));

        var refusal = new Refusal();
        changed.AddRange(plan.Edits.Conflicts);
        refusal.Add("local changes to these files would be overwritten", changed, "Commit or stash them first.");
        refusal.Add("these untracked files would be overwritten or removed", untracked, "Move or remove them first.");
        refusal.Add(
            "these folders hold a repository of their own, which would be removed",
            repositories,
            "Move them away first.");
        refusal.Add(
            "this folder would be replaced by a file, and the command was started in it",
            StartFolderInTheWay(),
            "Run it from the top of the work tree.");
        refusal.ThrowIfAny();
    }

    private void Decide(FileReader reader, int item)
    {
        ref var work = ref site.Work[item];
        var kind = work.Status.Kind;
        if (!work.Was.Exists)
        {
            return;
        }

        ref readonly var entry = ref plan.Before.Entries[work.Old];
        if (kind == FileKind.Blocked)
        {
            // Behind a link the file counts as deleted. A file in place of its folder is a change of the user's.
            if (protects && site.FolderOf(item).Blocker.Found != FileKind.Link)
            {
                Note(changed, work.Path);
            }

            return;
        }

        if (work.Target == work.Was && !protects && IsUntouched(reader, entry, work.Status))
        {
            work.Steps = Steps.None;
            return;
        }

        // A file in the place of a submodule is not the submodule: it stays, and may give way to its equal.
        if (work.Was.Mode == EntryMode.Submodule
            && kind != FileKind.Folder
            && (!work.Target.Exists || !protects || local.Holds(reader, work.Path, work.Status, work.Target)))
        {
            work.Steps |= work.Target.Exists ? Steps.Remove : Steps.None;
            return;
        }

        // Git checks a file that it was told not to watch even in a forced switch: nobody has been shown its changes.
        bool isHidden = plan.Edits.IsWholeTree
            && work.Target != work.Was
            && entry.Has(EntryMarks.AssumeUnchanged | EntryMarks.SkipWorktree);
        if ((protects || isHidden) && !local.IsClean(reader, entry, work.Status))
        {
            Note(changed, work.Path);
            work.Steps = kind == FileKind.Folder ? Steps.None : work.Steps;
        }

        if (kind != FileKind.Folder)
        {
            work.Steps |= Steps.Remove;
        }
        else if (work.Was.Mode == EntryMode.Submodule && !work.Target.Exists)
        {
            Note(site.OldFolders, work.Path);
        }
    }

    /// <summary>
    /// Like git, a forced checkout rewrites a file that was merely touched, which is how users renew its line endings.
    /// </summary>
    private bool IsUntouched(FileReader reader, in IndexEntry entry, in FileStatus status) =>
        local.LookAt(entry, status) != Look.Touched && local.IsClean(reader, entry, status);

    /// <summary>Leaves in <see cref="untracked"/> what is not ignored, and returns the nested repositories.</summary>
    private List<GitPath> SortOut(List<Obstacle> obstacles, IgnoredFiles ignoredFiles)
    {
        List<GitPath> repositories = [];
        foreach (var obstacle in obstacles)
        {
            if (obstacle.IsRepository)
            {
                repositories.Add(obstacle.Path.Parent);
            }
            else if (repositories.Count == 0 || !obstacle.Path.IsInside(repositories[^1]))
            {
                untracked.Add(obstacle.Path);
            }
        }

        var vacated = new VacatedPaths(workspace, plan, site, local).Inspect();
        if (untracked.Count + vacated.Occupants.Count > 0 && ignoredFiles == IgnoredFiles.Overwrite)
        {
            using var reader = new FileReader(site.Files, workspace.Objects);
            var rules = new IgnoreRules(
                workspace.Repository, path => AttributeFiles.ReadIgnoreFile(reader, plan.Before, path));
            untracked.RemoveAll(path => plan.Before.Find(path) < 0 && rules.IsIgnored(path, isFolder: false));
            vacated.Occupants.RemoveAll(path => rules.IsIgnored(path, isFolder: false));
        }

        untracked.AddRange(vacated.Occupants);
        changed.AddRange(vacated.Changed);
        return repositories;
    }

    private List<GitPath> StartFolderInTheWay()
    {
        var start = site.Files.Root == workspace.Repository.Layout.WorkTree
            ? workspace.Repository.Layout.Prefix
            : default;
        for (; !start.IsRoot; start = start.Parent)
        {
            if (site.Find(start) is >= 0 and int at
                && site.Work[at].Does(Steps.Write)
                && site.Work[at].Target.Mode != EntryMode.Submodule)
            {
                return [start];
            }
        }

        return [];
    }

    private static void Note(List<GitPath> paths, GitPath path)
    {
        lock (paths)
        {
            paths.Add(path);
        }
    }
}

internal enum IgnoredFiles
{
    Overwrite,
    Keep,
}
