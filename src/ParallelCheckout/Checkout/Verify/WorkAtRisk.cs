using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>Gathers all of the user's that a plan would destroy, and refuses it with one message.</summary>
internal static class WorkAtRisk
{
    /// <param name="changed">Tracked files whose local changes stand against their action.</param>
    /// <param name="obstacles">Sorted by path.</param>
    public static void Refuse(
        FileActions actions, List<GitPath> changed, List<Obstacle> obstacles, ChangeDetector changes)
    {
        var plan = actions.Plan;
        bool protects = plan.Edits.Local == LocalChanges.Protect;
        var (untracked, repositories) = SplitOffRepositories(protects || plan.Edits.ProtectsUntracked ? obstacles : []);
        var vacated = protects ? VacatedPaths.Inspect(actions, changes) : new([], []);
        var refusal = new Refusal();
        refusal.Add(
            RefusalKind.LocalChanges,
            GitPhrases.LocalChanges(plan.Edits.Verb),
            [.. changed, .. vacated.Changed, .. plan.Edits.Conflicts],
            GitPhrases.CommitOrStash(plan.Edits.Verb));
        refusal.Add(
            RefusalKind.UntrackedFiles,
            GitPhrases.UntrackedFiles(plan.Edits.Verb),
            NotIgnored(actions, untracked, vacated.Occupants),
            GitPhrases.MoveOrRemove(plan.Edits.Verb));
        refusal.Add(
            RefusalKind.NestedRepository,
            "these folders hold a repository of their own, which would be removed",
            repositories,
            "Move them away first.");
        refusal.Add(
            RefusalKind.StartFolder,
            "Refusing to remove the current working directory, where a file is to be",
            StartFolderInTheWay(actions),
            "Run it from the top of the work tree.");
        refusal.ThrowIfAny();
    }

    private static (List<GitPath> Untracked, List<GitPath> Repositories) SplitOffRepositories(List<Obstacle> obstacles)
    {
        List<GitPath> untracked = [], repositories = [];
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

        return (untracked, repositories);
    }

    /// <summary>Ignored files may be overwritten in a work tree, but an export replaces nothing.</summary>
    private static List<GitPath> NotIgnored(FileActions actions, List<GitPath> inTheWay, List<GitPath> occupants)
    {
        var (target, index) = (actions.Survey.Target, actions.Plan.Before);
        if (target.IsExport || inTheWay.Count + occupants.Count == 0)
        {
            return [.. inTheWay, .. occupants];
        }

        var rules = new IgnoreRules(target.Workspace.Repository, UntrackedScan.IgnoreFiles(target.Workspace, index));
        return
        [
            .. inTheWay.FindAll(path => index.Find(path) >= 0 || !rules.IsIgnored(path, isFolder: false)),
            .. occupants.FindAll(path => !rules.IsIgnored(path, isFolder: false)),
        ];
    }

    private static List<GitPath> StartFolderInTheWay(FileActions actions)
    {
        var target = actions.Survey.Target;
        var start = target.IsExport ? default : target.Workspace.Repository.Layout.ShellFolder;
        return start.IsRoot ? [] : [.. start.Folders().Prepend(start).Where(BecomesFile)];

        bool BecomesFile(GitPath path) =>
            actions.Find(path, FileAction.Write) is { Target.Mode: not EntryMode.Submodule };
    }
}
