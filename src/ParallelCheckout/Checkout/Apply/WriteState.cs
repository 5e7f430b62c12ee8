using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.FileSystem;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>What the workers of one plan share while they write.</summary>
internal sealed class WriteState
{
    public WriteState(CheckedPlan plan)
    {
        var (actions, workspace) = (plan.Actions, plan.Workspace);
        Actions = actions;
        Pending = new PendingWrites(actions);
        Replacements = new Replacements(actions);
        Held = new HeldFiles(Target);
        Folders = new NewFolders(actions);
        Collisions = new LateCollisions(actions, Pending, plan.InTheWay.Files);
        Progress = new ProgressMeter(
            workspace.Invocation.Feedback, actions.Items(FileAction.Write | FileAction.Remove).Length);
        Creating = workspace.FileStorage == StorageKind.Rotating && OperatingSystem.IsLinux() ? new() : null;
        LongestWrite = workspace.FileStorage == StorageKind.Solid && OperatingSystem.IsLinux() ? 32 << 10 : 1 << 30;
    }

    public FileActions Actions { get; }

    public TargetFolder Target => Actions.Survey.Target;

    public PendingWrites Pending { get; }

    public Replacements Replacements { get; }

    /// <summary>The removals that go on beside the writing.</summary>
    public Task Removing { get; set; } = Task.CompletedTask;

    /// <summary>Old files that other programs hold, and that only their own new versions wait for.</summary>
    public HeldFiles Held { get; }

    public NewFolders Folders { get; }

    public LateCollisions Collisions { get; }

    public ProgressMeter Progress { get; }

    /// <summary>
    /// Set where files are to be created one at a time. When two threads take the first inodes of a block at once,
    /// ext4 reads that block from the disk, and every worker waits for the seek.
    /// </summary>
    public Lock? Creating { get; }

    /// <summary>
    /// Linux takes cache for a write in blocks as large as the write, and large ones are dear to find and to clear.
    /// Slow storage gains nothing, and on a share each write may be a request.
    /// </summary>
    public int LongestWrite { get; }
}
