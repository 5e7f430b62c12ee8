using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.FileSystem;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>Makes the folders that a plan's files need, each once. Thread-safe.</summary>
internal sealed class NewFolders(FileActions actions)
{
    private readonly State[] states = new State[actions.Tree.Folders.Count];

    private enum State
    {
        Untouched,
        Created,

        /// <summary>It was there under another spelling, or was made meanwhile.</summary>
        Found,

        /// <summary>Its name is taken or refused, so nothing goes into it.</summary>
        Abandoned,
    }

    /// <summary>False when a folder is there already.</summary>
    public static bool Create(IWorkTree files, GitPath path)
    {
        if (files.CreateFolder(path))
        {
            return true;
        }

        return files.Stat(path).Kind == FileKind.Folder
            ? false
            : throw new FileSystemException(
                FileError.Exists, "create the folder", path, "a file or link is in its place");
    }

    public bool IsLacking(Folder folder) => states[folder.Number] == State.Untouched
        && actions.GetsFiles(folder)
        && !(folder.Path.IsRoot || actions.Survey.Has(folder));

    public bool WasCreated(Folder folder) => states[folder.Number] == State.Created;

    public bool IsAbandoned(Folder folder) => states[folder.Number] == State.Abandoned;

    public void Adopt(Folder folder) => states[folder.Number] = State.Created;

    public void Abandon(Folder folder) => states[folder.Number] = State.Abandoned;

    /// <summary>Makes the folder, and those above it, unless that is done.</summary>
    public void Provide(IWorkTree files, Folder folder)
    {
        if (IsLacking(folder))
        {
            Provide(files, folder.Parent!);
            lock (folder)
            {
                if (IsLacking(folder))
                {
                    states[folder.Number] = Create(files, folder.Path) ? State.Created : State.Found;
                }
            }
        }
    }
}
