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

/// <summary>A failed request. The message reads "cannot create 'a/b': No space left on device".</summary>
internal sealed class FileSystemException(FileError error, string verb, GitPath path, string cause)
    : IOException($"cannot {verb} '{path}': {cause}")
{
    public FileError Error => error;

    public GitPath Path => path;
}
