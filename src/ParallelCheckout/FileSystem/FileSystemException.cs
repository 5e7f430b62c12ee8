namespace ParallelCheckout.FileSystem;

internal enum FileError
{
    Other,
    Exists,
    NotFound,

    /// <summary>A leading component is a file, a symlink or a junction.</summary>
    Blocked,

    /// <summary>Another process holds the file; trying again may work.</summary>
    Locked,
    Denied,
    NoSpace,
    InvalidName,

    /// <summary>The volume or the account cannot make symlinks.</summary>
    NoLinks,
}

internal static class FileErrors
{
    public const string BlockedCause = "a file or a link stands where its path needs a folder";
    public const string LockedCause = "another program is using it";
    public const string NoLinksCause = "this file system cannot hold symlinks";

    /// <summary>Whether the error shows that nothing is at the path.</summary>
    public static bool MeansAbsent(this FileError error) =>
        error is FileError.NotFound or FileError.Blocked or FileError.InvalidName;
}

/// <summary>A failed request. The message reads "cannot create 'a/b': No space left on device".</summary>
internal sealed class FileSystemException(FileError error, string verb, GitPath path, string cause)
    : IOException($"cannot {verb} '{path}': {cause}")
{
    public FileError Error => error;

    public GitPath Path => path;

    public string Cause { get; } = cause;
}
