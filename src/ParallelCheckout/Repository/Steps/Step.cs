using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Repository.Steps;

/// <summary>When in an operation a step is taken.</summary>
internal enum StepTime
{
    /// <summary>Once the journal stands and before the first file changes, as when local changes are stashed.</summary>
    BeforeFiles,

    /// <summary>Once the files are written, while <c>abort</c> can still take everything back.</summary>
    AfterFiles,

    /// <summary>Once the new index is in place, for what cannot be undone.</summary>
    AfterCommit,

    /// <summary>Once the lock is gone, so that git can be used.</summary>
    AfterUnlock,
}

/// <summary>
/// Something that a command does besides its edits. A step names the state that it expects, so after an
/// interruption it can be taken again or undone. The journal stores it.
/// </summary>
internal abstract record Step
{
    public virtual StepTime Time => StepTime.AfterFiles;

    /// <summary>Fails, while nothing has changed yet, on whatever would stop the step.</summary>
    public virtual void Check(IRepository repository)
    {
    }

    public virtual void Take(IRepository repository)
    {
    }

    /// <summary>May be called for a step that was never taken.</summary>
    public virtual void Undo(IRepository repository)
    {
    }

    /// <summary>Waits while another program has the file locked, and fails if it stays so.</summary>
    protected static void AwaitUnlocked(IRepository repository, string file) =>
        GitLock.AwaitFree(file, repository.Config.Writing);
}

internal sealed record RunHook(string Name, params string[] Arguments) : Step
{
    public override StepTime Time => StepTime.AfterUnlock;

    public string Input { get; init; } = "";

    /// <summary>What a command such as merge calls itself in the reflog, for the git commands of the hook.</summary>
    public string? ReflogAction { get; init; }

    /// <summary>Tells a hook that sees a commit's message that no editor is to open.</summary>
    public bool SkipsEditor { get; init; }
}

/// <summary>
/// Has git bring a record of its own up to date, such as rerere's. As in git, a failure fails nothing.
/// </summary>
internal sealed record RunGit(params string[] Arguments) : Step
{
    public override StepTime Time => StepTime.AfterUnlock;

    public string Input { get; init; } = "";
}
