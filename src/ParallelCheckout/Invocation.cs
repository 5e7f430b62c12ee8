using ParallelCheckout.FileSystem;

namespace ParallelCheckout;

/// <summary>
/// What every command is given. The library keeps no process-wide state and never changes the current folder.
/// </summary>
internal sealed record Invocation
{
    /// <summary>The absolute folder that the command starts in.</summary>
    public required string Directory { get; init; }

    /// <summary>Where the user stands, if -C has led from there to <see cref="Directory"/>.</summary>
    public string? ShellFolder { get; init; }

    /// <summary>Settings as <c>-c</c> takes them, <c>key=value</c> or a bare key; the last wins.</summary>
    public IReadOnlyList<string> Settings { get; init; } = [];

    /// <summary>A fixed worker count; null lets the engine decide.</summary>
    public int? Workers { get; init; }

    public bool DryRun { get; init; }

    /// <summary>Whether submodules follow a checkout; null leaves it to submodule.recurse.</summary>
    public bool? RecursesIntoSubmodules { get; init; }

    public Feedback Feedback { get; init; } = new();

    public CancellationToken Cancellation { get; init; }

    /// <summary>The words that start the pcheckout program; null in a host that has none.</summary>
    public IReadOnlyList<string>? OwnCommand { get; init; }

    /// <summary>Lets a test stand between the engine and the disk.</summary>
    public Func<IWorkTree, IWorkTree>? WrapWorkTree { get; init; }
}
