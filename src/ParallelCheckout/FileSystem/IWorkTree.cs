namespace ParallelCheckout.FileSystem;

/// <summary>
/// The files below one root folder. No call passes through a symlink or a junction, and a failure is a
/// <see cref="FileSystemException"/>. An instance remembers the folder it last used, so it serves one thread,
/// and after folders were removed or renamed through another instance it is replaced by a new <see cref="Fork"/>.
/// </summary>
internal interface IWorkTree : IDisposable
{
    string Root { get; }

    /// <summary>
    /// Whether a listing tells each file's status, at far less cost than an open for each. That status can be out of
    /// date for a file that is open or has a second name, so it never decides that a file may be replaced or removed.
    /// </summary>
    bool ListsStatus => false;

    /// <summary>
    /// Another instance on the same root, for another thread. Any thread may call this. It makes no request.
    /// </summary>
    IWorkTree Fork();

    FileStatus Stat(GitPath path);

    /// <summary>The identity of what is at the path, or null if nothing is.</summary>
    FileId? Identify(GitPath path);

    /// <summary>The names as the volume spells them, in no order; empty when there is no such folder.</summary>
    List<FolderEntry> List(GitPath folder);

    /// <summary>An unbuffered, seekable stream of a regular file, or null when there is none at the path.</summary>
    Stream? OpenRead(GitPath path);

    /// <summary>
    /// A short cut past <see cref="OpenRead"/>: one read, with no look at what is read. Returns the count, or -1 after
    /// any failure and where there is no such short cut.
    /// </summary>
    int TryReadStart(GitPath path, Span<byte> buffer) => -1;

    byte[] ReadLink(GitPath path);

    /// <summary>Creates exclusively: a taken name fails with <see cref="FileError.Exists"/>.</summary>
    NewFile CreateFile(GitPath path, bool executable);

    /// <summary>Creates exclusively. Only Windows tells file links from folder links.</summary>
    StatData CreateLink(GitPath path, ReadOnlySpan<byte> target, LinkKind kind);

    /// <summary>False when the name is taken, by anything.</summary>
    bool CreateFolder(GitPath path);

    /// <summary>Removes a file or link, read-only or not. Nothing at the path is no failure.</summary>
    void Remove(GitPath path);

    /// <summary>False when the folder is not empty or is no folder. Nothing at the path is no failure.</summary>
    bool RemoveFolder(GitPath path);

    /// <summary>Never replaces another file; a change of case alone is allowed.</summary>
    void Rename(GitPath from, GitPath to);
}

internal enum LinkKind
{
    File,
    Folder,
}
