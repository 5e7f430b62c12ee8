namespace ParallelCheckout;

/// <summary>How far a long step has come. A total of 0 is unknown.</summary>
internal readonly record struct ProgressState(string Title, long Files, long TotalFiles, long Bytes)
{
    /// <summary>Files written during a step that counts something else.</summary>
    public long FilesMeanwhile { get; init; }
}

/// <summary>Where the library sends what a user should see. Any thread may call.</summary>
/// <param name="outer">Gets all that a derived class does not change. With none, this base class shows nothing.</param>
internal class Feedback(Feedback? outer = null)
{
    private readonly List<HookResult> hooks = [];

    /// <summary>The hooks that have run. To be read once the command has ended.</summary>
    public IReadOnlyList<HookResult> Hooks => hooks;

    /// <summary>Whether progress is shown, so that a child program can be asked for its own.</summary>
    public virtual bool ShowsProgress => outer?.ShowsProgress ?? false;

    /// <summary>Whether status lines are shown, so that those that cost time need not be made otherwise.</summary>
    public virtual bool ShowsNotes => false;

    /// <summary>A status line such as "Switched to branch", which <c>-q</c> hides.</summary>
    public virtual void Note(string message) => outer?.Note(message);

    /// <summary>A line that git prints on standard output, such as "Already up to date."</summary>
    /// <param name="always">Whether it is shown even with <c>-q</c>.</param>
    public virtual void Print(string message, bool always = false) => outer?.Print(message, always);

    /// <summary>Why a command has stopped and how to go on. Shown even with <c>-q</c>, and with no label.</summary>
    public virtual void Alert(string message) => outer?.Alert(message);

    /// <summary>Shown even with <c>-q</c>.</summary>
    public virtual void Warn(string message) => outer?.Warn(message);

    /// <summary>Output of a hook, a filter or git, passed on as it came.</summary>
    public virtual void Relay(ReadOnlySpan<byte> output) => outer?.Relay(output);

    public virtual void HookEnded(HookResult hook)
    {
        outer?.HookEnded(hook);
        lock (hooks)
        {
            hooks.Add(hook);
        }
    }

    public virtual void Progress(ProgressState state) => outer?.Progress(state);

    /// <summary>A rebase has reached this one of its instructions.</summary>
    public virtual void Rebasing(int number, int total) => Progress(new("Rebasing", number, total, 0));

    /// <summary>Ends the progress line, if there is one.</summary>
    public virtual void ProgressDone() => outer?.ProgressDone();
}
