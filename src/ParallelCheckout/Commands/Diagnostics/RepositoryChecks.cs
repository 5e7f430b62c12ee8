using ParallelCheckout.Checkout;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Diagnostics;

/// <summary>Examines a work tree, and repairs it if asked. Only what is amiss gets a line.</summary>
internal sealed class RepositoryChecks(Workspace workspace, MachineFacts machine, bool fixes)
{
    private const string FixAdvice = "Run 'pcheckout doctor --fix'";

    private readonly List<Diagnosis> report = [];

    public List<Diagnosis> Run()
    {
        try
        {
            Recovery.ThrowIfUnfinished(workspace.Repository);
        }
        catch (CheckoutException unfinished)
        {
            // Until then the files and the index disagree, and every other finding would mislead.
            return [new("unfinished", Health.Problem, unfinished.Message.Split('\n')[0], Recovery.Advice)];
        }

        CommitGuard.Renew(workspace.Repository, workspace.Invocation.Feedback);
        var audit = SkipAudit.Inspect(workspace);
        var entries = workspace.ReadIndex().Entries;
        CheckSettings(entries, audit.Rules);
        CheckSkips(audit);
        CheckNeighbours(audit.LostNeighbours, entries);
        Add(
            new(
                "always-modified",
                Health.Problem,
                "these files were committed against their attributes, "
                    + "so git shows them as modified whatever is written",
                "Run 'git add --renormalize' on them and commit."),
            UnstableFiles.Find(workspace, entries));
        if (!FileModes.AreVisible)
        {
            Add(
                new(
                    "link-targets",
                    Health.Note,
                    "these symlinks have a backslash in their target, which git for Windows reads back as a slash",
                    "Commit them with forward slashes."),
                Paths(entries, HasBackslashTarget));
        }

        return report.Count > 0
            ? report
            : [new("repository", Health.Ok, "no path is skipped, dropped or bound to show as modified")];
    }

    private static List<GitPath> Paths(IndexEntry[] entries, Func<IndexEntry, bool> wanted) =>
        [.. entries.Where(entry => !entry.IsSkipped && wanted(entry)).Select(entry => entry.Path)];

    private void CheckSettings(IndexEntry[] entries, NameRules rules)
    {
        var (config, files) = (workspace.Repository.Config, workspace.WorkTree);
        AddSetting(
            "file-modes",
            "Windows has no execute bit, so git shows these files as modified",
            "core.filemode",
            "false",
            FileModes.ShownAsChanged(config, entries));
        if (machine.Trial?.WhyNoLinks is not null && FileModes.HasLinks(config))
        {
            var plain = Paths(
                entries, entry => entry.Mode == EntryMode.Symlink && files.Stat(entry.Path).Kind == FileKind.File);
            AddSetting(
                "plain-links",
                "these symlinks can only be plain files here, which git shows as a change of type",
                "core.symlinks",
                "false",
                plain);
        }

        if (rules.WindowsNames && config.GetBool("core.longpaths") != true)
        {
            var far = Paths(entries, entry => LongPaths.IsTooLong(entry.Path, files.Root.Length));
            AddSetting("git-long-paths", "git for Windows cannot reach these paths", "core.longpaths", "true", far);
        }
    }

    private void CheckSkips(SkipAudit found)
    {
        var now = found;
        if (fixes
            && (found.Rules.WindowsNames
                || found.Skipped.Count
                    + found.DroppedFromIndex.Count
                    + found.DroppedFromHead.Count
                    + found.UnlistedLosers.Count > 0))
        {
            SkipRepair.Run(workspace);
            now = SkipAudit.Inspect(workspace);
        }

        Add(
            Fixable(
                "dropped-from-index",
                "git has dropped these paths from the index, and the next commit would delete them",
                $"{FixAdvice} to put them back.",
                now.DroppedFromIndex.Count == 0),
            found.DroppedFromIndex);
        Add(
            Fixable(
                "dropped-from-head",
                "a commit made here has deleted these skipped paths, and only a new commit can bring them back",
                $"{FixAdvice} to stage them, then commit.",
                now.DroppedFromHead.Count == 0),
            found.DroppedFromHead.ConvertAll(dropped => new PathNote(dropped.Path, $"deleted by {dropped.Commit}")));
        Add(
            Fixable(
                "collisions",
                "these paths have no file of their own, and git can show them as modified for ever",
                $"{FixAdvice} to skip them.",
                now.UnlistedLosers.Count == 0),
            found.UnlistedLosers.ConvertAll(skip => new PathNote(skip.Path, skip.Reason)));
        Add(
            Fixable(
                "skips-ended",
                "these paths are still skipped, although the winner of their collision has gone",
                $"{FixAdvice} to write them.",
                isGone: false),
            now.Freed);
        if (found.IsGuardMissing || now.IsGuardMissing)
        {
            string cure = fixes
                ? "Free the prepare-commit-msg hook or update git, then run this again."
                : $"{FixAdvice} to install it.";
            report.Add(Fixable(
                "commit-guard",
                "the hook that keeps git from committing the deletion of a skipped path is missing",
                cure,
                !now.IsGuardMissing));
        }

        var stillSkipped = now.Skipped.Select(skip => skip.Path).ToHashSet();
        Add(
            new("skips-ended", Health.Fixed, "these paths are no longer skipped"),
            [.. found.Skipped.Select(skip => skip.Path).Where(path => !stillSkipped.Contains(path))]);
        Add(
            new(
                "skipped",
                Health.Note,
                "these paths are in the index, marked skip-worktree",
                SkipMessages.Cures(now.Skipped)),
            now.Skipped.ExceptBy(now.Freed, skip => skip.Path)
                .Select(skip => new PathNote(skip.Path, skip.Reason))
                .ToList());
    }

    /// <summary>
    /// A file that is still in the index was not deleted on purpose. Of any other, only the user knows.
    /// </summary>
    private void CheckNeighbours(List<Loss> losses, IndexEntry[] entries)
    {
        const string Detail = "a commit made here has deleted these files, as git does by mistake after a skipped path";
        const string Cure = "Commit them again. If one is gone, 'pcheckout restore -SW --source=COMMIT^ PATH' gets it.";
        bool isCertain = losses.Exists(loss => GitIndex.Find(entries, loss.Path) >= 0);
        Add(
            new("lost-neighbours", isCertain ? Health.Problem : Health.Note, Detail, Cure),
            losses.ConvertAll(loss => new PathNote(loss.Path, $"deleted by {loss.Commit}")));
    }

    private bool HasBackslashTarget(IndexEntry entry) =>
        entry.Mode == EntryMode.Symlink
        && workspace.WorkTree.Stat(entry.Path).Kind == FileKind.Link
        && workspace.Objects.Contains(entry.Id)
        && workspace.Reader.Read(entry.Id, ObjectType.Blob).Contains((byte)'\\');

    private void AddSetting(string check, string detail, string key, string value, List<GitPath> paths)
    {
        bool sets = paths.Count > 0 && fixes;
        if (sets)
        {
            workspace.Repository.SetConfig(key, value);
        }

        Add(
            Fixable(
                check,
                sets ? $"{detail}; {key} is now {value}" : detail,
                $"{FixAdvice}, which sets {key} to {value}.",
                sets),
            paths);
    }

    private static Diagnosis Fixable(string check, string detail, string cure, bool isGone) =>
        new(check, isGone ? Health.Fixed : Health.Problem, detail, isGone ? null : cure) { IsFixable = true };

    private void Add(Diagnosis diagnosis, List<GitPath> paths) =>
        Add(diagnosis, paths.ConvertAll(path => new PathNote(path)));

    private void Add(Diagnosis diagnosis, List<PathNote> paths)
    {
        if (paths.Count > 0)
        {
            report.Add(diagnosis with { Paths = paths });
        }
    }
}
