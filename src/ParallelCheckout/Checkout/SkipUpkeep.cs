using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout;

/// <summary>
/// Catches up with what git has done to skipped paths: puts back the entries that it dropped, and writes the file of
/// one that it renamed. Commands begin with this. It never fails one, which may be the way out of the trouble.
/// </summary>
internal sealed class SkipUpkeep
{
    private readonly PathMap<Skip> list;
    private readonly List<PathEdit> dropped = [];
    private readonly List<Loss> losses = [];
    private bool changesList;

    private SkipUpkeep(Workspace workspace, GitIndex index, Intent intent)
    {
        list = SkipList.Read(workspace.Repository.Layout.GitDirectory);
        var watched = MissingEntries.Watched(workspace, index, list).FindAll(skip => skip.State != SkipState.Released);
        var missing = new MissingEntries(workspace, index, watched, intent);
        if (!CommitGuard.AllowsDeleting)
        {
            var gone = watched.Where(skip => index.Find(skip.Path) < 0).ToDictionary(skip => skip.Path);
            losses = LocalCommits.JustLost(workspace, gone.Keys.Except(missing.Meant.Select(skip => skip.Path)));
            dropped = [.. missing.Dropped.Concat(losses.Select(loss => (Skip: gone[loss.Path], loss.Item)))
                .Select(file => MissingEntries.PutBack(file.Skip, file.Item))
                .DistinctBy(edit => edit.Path)
                .OrderBy(edit => edit.Path)];
        }

        missing.Meant.ForEach(AddLine);
        if (intent != Intent.Unknown)
        {
            MissingEntries.RemovedWinners(workspace, index, list).ForEach(AddLine);
        }

        SkipListUpdate.StagedNews(workspace, list.Values, index.Entries).ForEach(AddLine);

        // Once a new name is on the list, the mark that came with it is ours, and is decided afresh like any other.
        foreach (var renamed in list.Values.Where(skip => skip.State == SkipState.Released).ToList())
        {
            var name = renamed.Holder;
            if (index.Entries.IsSkipped(name)
                && !list.Contains(name)
                && SparseRules.Load(workspace.Repository, new Feedback())?.Includes(name) != false)
            {
                AddLine(new Skip(name, renamed.Fault));
            }
        }
    }

    /// <summary>
    /// One stat where nothing is skipped. False in a commit's hook: git would not see the entries come back,
    /// and the guard would take its commit for whole.
    /// </summary>
    public static bool IsWanted(IRepository repository) =>
        repository.Layout.WorkTree is not null
        && File.Exists(Path.Join(repository.Layout.GitDirectory, SkipList.RelativePath))
        && Host.RepositoryVariable("GIT_INDEX_FILE") is null
        && !Transaction.HasJournal(repository);

    public static bool IsDue(Workspace workspace, Func<GitIndex> index, Intent intent = Intent.Unknown)
    {
        bool isDue = false;
        if (IsWanted(workspace.Repository))
        {
            OrWarn(workspace.Invocation, () =>
            {
                var upkeep = index() is { Exists: true } read ? new SkipUpkeep(workspace, read, intent) : null;
                isDue = upkeep is { dropped.Count: > 0 } or { changesList: true };
            });
        }

        return isDue;
    }

    public static void Run(Workspace workspace, Intent intent = Intent.Unknown) => OrWarn(workspace.Invocation, () =>
    {
        using var operation =
            new Operation(workspace, "upkeep of skipped paths", LocalChanges.Protect, OperationMode.ForReal);
        var upkeep = new SkipUpkeep(workspace, operation.Index, intent);
        var repository = workspace.Repository;
        SkipList.Write(repository.Layout.GitDirectory, Skip.Sorted(upkeep.list.Values), repository.Config.Writing);
        operation.Run(new Edits([.. upkeep.dropped], LocalChanges.Protect), []);
        SkipMessages.WarnPutBack(
            workspace.Invocation.Feedback, upkeep.dropped.ConvertAll(edit => edit.Path), upkeep.losses);
    });

    /// <summary>Runs a git command between two upkeeps, and returns its exit code.</summary>
    /// <param name="command">Git's word for it: "rm" and "mv" take entries away on purpose.</param>
    public static int AroundGit(Invocation invocation, string command, Func<int> git)
    {
        RunIfDue(invocation, Intent.Unknown);
        var repository = Repositories.Open(invocation);
        if (command == "push" && !CommitGuard.AllowsDeleting)
        {
            SkipMessages.RefusePush(Uncommitted(invocation));
        }

        var (exitCode, trace) = GitErrors.Watch(repository, git);
        var intent = command switch
        {
            "rm" when exitCode == 0 => Intent.Remove,
            "mv" => Intent.Rename,
            _ => Intent.Unknown,
        };
        RunIfDue(invocation with { Cancellation = default }, intent);
        OrWarn(invocation, () =>
        {
            if (trace != "" && GitErrors.Explain(trace, SkipList.Read(repository.Layout.GitDirectory)) is { } cause)
            {
                invocation.Feedback.Warn(cause);
            }
        });
        return exitCode;
    }

    /// <summary>What a commit has lost and an upkeep has put back, until that is committed.</summary>
    private static List<Loss> Uncommitted(Invocation invocation)
    {
        List<Loss> losses = [];
        OrWarn(invocation, () =>
        {
            using var workspace = Workspace.Open(invocation);
            var index = workspace.ReadIndex();
            var paths = SkipList.Read(workspace.Repository.Layout.GitDirectory).Values
                .SelectMany(skip => new[] { skip.Path, skip.Holder });
            losses = LocalCommits.JustLost(workspace, paths.Where(path => index.Find(path) >= 0).Distinct());
        });
        return losses;
    }

    /// <summary>This takes the lock only when there is something to do.</summary>
    private static void RunIfDue(Invocation invocation, Intent intent) => OrWarn(invocation, () =>
    {
        using var workspace = Workspace.Open(invocation);
        CommitGuard.Renew(workspace.Repository, invocation.Feedback);
        if (IsDue(workspace, workspace.ReadIndex, intent))
        {
            Run(workspace, intent);
        }
    });

    private static void OrWarn(Invocation invocation, Action action)
    {
        try
        {
            action();
        }
        catch (Exception failure) when (failure is CheckoutException or IOException or UnauthorizedAccessException)
        {
            invocation.Feedback.Warn($"the skipped paths could not be brought up to date: {failure.Message}");
        }
    }

    private void AddLine(Skip line)
    {
        list.Set(line.Path, line);
        changesList = true;
    }
}
