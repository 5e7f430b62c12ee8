using ParallelCheckout.FileSystem;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Hooks;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Repository.Steps;

/// <summary>Takes a command's steps in order, takes them again after an interruption, or undoes them.</summary>
internal static class StepSequence
{
    /// <summary>Finds, while nothing has changed yet, what would stop a step.</summary>
    public static void Check(this IReadOnlyList<Step> steps, IRepository repository)
    {
        // Only the first move of a ref starts from where that is now.
        HashSet<string> moved = [];
        foreach (var step in steps.Where(step => step is not RefStep { IsGuarded: true } move || moved.Add(move.Name)))
        {
            if (step is RefStep { IsGuarded: true } move && !move.IsAtStart(repository))
            {
                throw new RefMovedException(move.Name).Refusal();
            }

            step.Check(repository);
        }
    }

    /// <summary>Takes every step but the hooks, where no journal could bring back a run that stops half-way.</summary>
    public static void TakeAllOrNone(this IReadOnlyList<Step> steps, IRepository repository)
    {
        List<Step> taken = [];
        try
        {
            foreach (var step in steps.OrderBy(step => step.Time))
            {
                step.Take(repository);
                taken.Add(step);
            }
        }
        catch (Exception failure) when (failure is IOException or CheckoutException)
        {
            taken.Undo(repository);
            throw (failure as RefMovedException)?.Refusal() ?? failure;
        }
    }

    public static void Take(this IReadOnlyList<Step> steps, IRepository repository, StepTime time)
    {
        var due = steps.Where(step => step.Time == time).ToList();
        for (int at = 0; at < due.Count; at++)
        {
            // A rebase moves HEAD once for each of its commits.
            var run = due[at] is MoveRef first
                ? due.Skip(at).TakeWhile(step => (step as MoveRef)?.Name == first.Name).Cast<MoveRef>().ToList()
                : [];
            if (run is [{ IsGuarded: true }, _, ..] && repository.Refs is FileRefs files)
            {
                files.Move(run[0].Name, run.ConvertAll(move => (move.From, move.To, move.Why)));
                at += run.Count - 1;
            }
            else
            {
                due[at].Take(repository);
            }
        }
    }

    /// <summary>
    /// The steps that are left after an interruption. A ref shows how far along its moves it has come, so none is
    /// logged twice; any other step is simply taken again.
    /// </summary>
    /// <param name="end">Where the steps leave HEAD.</param>
    public static List<Step> Remaining(this IReadOnlyList<Step> steps, IRepository repository, Head end)
    {
        HashSet<string> reached = repository.ReadHead() == end ? [RefNames.Head] : [];
        return [.. steps.Reverse().Where(step => !IsTaken(step)).Reverse()];

        bool IsTaken(Step step) => step is RefStep { IsGuarded: true } move
            && (reached.Contains(move.Name) || (move.IsAtEnd(repository) && reached.Add(move.Name)));
    }

    /// <summary>A ref that another program has moved stays where it is.</summary>
    public static void Undo(this IReadOnlyList<Step> steps, IRepository repository)
    {
        foreach (var step in steps.Reverse())
        {
            step.Undo(repository);
        }
    }

    /// <summary>Deals with the locks of a process that was killed in these steps.</summary>
    /// <param name="areUnmarked">As <see cref="FileRefs.KnowsLocksByContent"/>.</param>
    public static void SettleLocks(this IReadOnlyList<Step> steps, IRepository repository, bool areUnmarked = false)
    {
        var files = new FileRefs(repository) { KnowsLocksByContent = areUnmarked };
        foreach (var move in repository.Refs is FileRefs ? steps.OfType<RefStep>() : [])
        {
            move.SettleLock(files);
        }

        var (layout, policy) = (repository.Layout, repository.Config.Writing);
        GitLock.TakeOver(OwnFiles.Followed(ConfigSite.File(layout, ConfigScope.Local)), policy)?.Dispose();
        foreach (string folder in new[] { layout.GitDirectory, layout.CommonDirectory }.Distinct())
        {
            GitLock.ClearLeftovers(folder, SearchOption.TopDirectoryOnly, policy);
            GitLock.ClearLeftovers(Path.Join(folder, "refs"), SearchOption.AllDirectories, policy);
        }
    }

    /// <summary>Runs what must wait for the lock to go. The feedback keeps how each hook ended.</summary>
    public static void RunHooks(this IReadOnlyList<Step> steps, IRepository repository, Feedback feedback)
    {
        foreach (var step in steps)
        {
            if (step is RunGit git)
            {
                ChildProcess.Run(repository.Git(git.Arguments), git.Input, feedback);
            }
            else if (step is RunHook hook)
            {
                HookRunner.Run(repository, hook, feedback);
            }
        }
    }

    /// <summary>Every state that HEAD passes through, from <paramref name="start"/> on.</summary>
    public static List<Head> Heads(this IReadOnlyList<Step> steps, Head start)
    {
        List<Head> heads = [start];
        foreach (var step in steps)
        {
            if (step is MoveHead move)
            {
                heads.Add(move.To);
            }
            else if (step is MoveRef moved && moved.Name == (heads[^1].Branch ?? RefNames.Head))
            {
                heads.Add(heads[^1] with { Commit = moved.To });
            }
        }

        return heads;
    }
}
