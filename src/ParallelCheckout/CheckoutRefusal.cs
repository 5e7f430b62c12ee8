namespace ParallelCheckout;

/// <summary>What stands against a command. Later releases may add kinds.</summary>
public enum RefusalKind
{
    /// <summary>Tracked files have changes that the command would overwrite, or cannot carry along.</summary>
    LocalChanges,

    /// <summary>Untracked files are in the way.</summary>
    UntrackedFiles,

    /// <summary>The index has conflicts.</summary>
    UnresolvedConflicts,

    /// <summary>Folders in the way hold a repository of their own.</summary>
    NestedRepository,

    /// <summary>The folder that the command started in is to become a file.</summary>
    StartFolder,

    /// <summary>The volume cannot hold the paths, and they may not be skipped.</summary>
    InvalidNames,

    /// <summary>Another program holds the files open.</summary>
    FilesInUse,

    /// <summary>Another program saved the file, or moved a ref, while the command ran.</summary>
    ChangedMeanwhile,

    /// <summary>An earlier command was interrupted, and is to be resumed or aborted first.</summary>
    UnfinishedOperation,
}

/// <summary>One reason for which a command was refused.</summary>
public sealed class CheckoutRefusal
{
    internal CheckoutRefusal(RefusalKind kind, IEnumerable<GitPath> paths, string cure) =>
        (Kind, GitPaths, Cure) = (kind, [.. paths], cure);

    /// <summary>What is wrong.</summary>
    public RefusalKind Kind { get; }

    /// <summary>Where: sorted, with slashes, and relative to the work tree. Empty when no path is concerned.</summary>
    public IReadOnlyList<string> Paths => field ??= Array.ConvertAll(GitPaths, path => path.ToText());

    /// <summary>What the user can do, in words.</summary>
    public string Cure { get; }

    internal GitPath[] GitPaths { get; }
}
