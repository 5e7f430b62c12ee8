using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Hooks;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Repository.Steps;

/// <summary>Carries out the steps that end an operation.</summary>
internal static class CommitSteps
{
    /// <summary>Finds, while nothing has changed yet, what would stop a step.</summary>
    public static void Check(IRepository repository, IReadOnlyList<CommitStep> steps)
    {
        foreach (var step in steps)
        {
            if (LockFile(repository, step) is { } file && File.Exists(file))
            {
                throw CheckoutException.Fatal(
                    $"'{file}' exists, so another git program seems to be at work here. "
                    + "Wait for it; if there is none, remove the file.");
            }

            if (step.Kind == StepKind.SetRef && step.Name.Contains('/') && repository.ReadRef(step.Name).IsNone)
            {
                CheckNameIsFree(repository, step.Name);
            }
        }
    }

    /// <summary>Takes every step but the hooks.</summary>
    public static void Apply(IRepository repository, IReadOnlyList<CommitStep> steps)
    {
        foreach (var step in steps)
        {
            Take(repository, step);
        }
    }

    /// <summary>Like <see cref="Apply"/> after an interruption: a step that was taken is not logged again.</summary>
    public static void Resume(IRepository repository, IReadOnlyList<CommitStep> steps)
    {
        foreach (var step in steps)
        {
            if (step.Kind is StepKind.SetRef or StepKind.AttachHead or StepKind.DetachHead)
            {
                (repository.Refs as FileRefs)?.SettleLock(step);
            }

            bool isTaken = step.Kind switch
            {
                StepKind.SetRef => repository.ReadRef(step.Name) == ObjectId.Parse(step.Value),
                StepKind.AttachHead => repository.ReadHead().Branch == step.Name,
                _ => false,
            };
            if (!isTaken)
            {
                Take(repository, step);
            }
        }
    }

    /// <summary>The exit code of the last hook that failed, or 0.</summary>
    public static int RunHooks(IRepository repository, IReadOnlyList<CommitStep> steps, Feedback feedback)
    {
        int exitCode = 0;
        foreach (var step in steps)
        {
            if (step.Kind == StepKind.RunHook
                && HookRunner.Run(
                    repository,
                    step.Name,
                    step.Value.Split(' ', StringSplitOptions.RemoveEmptyEntries),
                    feedback) is not 0 and var code)
            {
                exitCode = code;
            }
        }

        return exitCode;
    }

    private static string? LockFile(IRepository repository, CommitStep step) => step.Kind switch
    {
        StepKind.SetRef =>
            repository.Refs.LockFile(step.Name == RefNames.Head ? repository.Refs.Read(step.Name).Name : step.Name),
        StepKind.AttachHead or StepKind.DetachHead => repository.Refs.LockFile(RefNames.Head),
        StepKind.SetConfig => ConfigSite.File(repository.Layout, ConfigScope.Local) + ".lock",
        StepKind.SetSparseMode => ConfigSite.File(repository.Layout, ConfigScope.Worktree) + ".lock",
        _ => null,
    };

    private static void CheckNameIsFree(IRepository repository, string name)
    {
        string? other = repository.Refs.List(name + "/") is [var below, ..] ? below.Name : null;
        for (string folder = name; other is null && folder.LastIndexOf('/') is > 0 and var slash;)
        {
            folder = folder[..slash];
            other = repository.ReadRef(folder).IsNone ? null : folder;
        }

        if (other is not null)
        {
            throw CheckoutException.Fatal($"cannot create '{name}' because '{other}' exists; choose another name.");
        }
    }

    private static void Take(IRepository repository, CommitStep step)
    {
        switch (step.Kind)
        {
            case StepKind.SetRef:
                repository.Refs.Set(step.Name, ObjectId.Parse(step.Value), step.Message);
                break;
            case StepKind.AttachHead:
                repository.Refs.AttachHead(step.Name, step.Message);
                break;
            case StepKind.DetachHead:
                repository.Refs.DetachHead(ObjectId.Parse(step.Value), step.Message);
                break;
            case StepKind.SetConfig:
                repository.SetConfig(step.Name, step.Value);
                break;
            case StepKind.UnsetConfig:
                repository.SetConfig(step.Name, null);
                break;
            case StepKind.DeleteRef:
                repository.Refs.Delete(step.Name);
                break;
            case StepKind.SetSparseMode:
                SparseSettings.SetMode(repository, step);
                break;
            case StepKind.SetSparseFile:
                SparseSettings.WriteFile(repository, step);
                break;
            case StepKind.EndMerge:
                EndMerge(repository);
                break;
        }
    }

    private static void EndMerge(IRepository repository)
    {
        string folder = repository.Layout.GitDirectory;

        // Changes that a merge stashed away are the user's work: they go to the stash list.
        if (repository.ReadRef("MERGE_AUTOSTASH") is { IsNone: false } stash)
        {
            repository.Refs.Set(RefNames.Stash, stash, "autostash");
        }

        // A series of picks is over when the one being dropped was its last.
        string sequencer = Path.Join(folder, "sequencer");
        if (TextFiles.ReadLine(Path.Join(sequencer, "todo")) is { } todo && !todo.Contains('\n')
            && !(repository.ReadRef("CHERRY_PICK_HEAD").IsNone && repository.ReadRef("REVERT_HEAD").IsNone))
        {
            Directory.Delete(sequencer, recursive: true);
        }

        repository.Refs.DeleteRootRefs("CHERRY_PICK_HEAD", "REVERT_HEAD", "AUTO_MERGE", "MERGE_AUTOSTASH");
        foreach (string name in new[] { "MERGE_HEAD", "MERGE_RR", "MERGE_MSG", "MERGE_MODE", "SQUASH_MSG" })
        {
            File.Delete(Path.Join(folder, name));
        }
    }
}
