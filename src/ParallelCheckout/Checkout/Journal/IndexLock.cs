using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Checkout.Journal;

/// <summary>
/// Git's index.lock, made so that its owner can be told. The file appears with our mark already in it, and a live
/// pcheckout holds a second file open exclusively. A marked lock with nobody holding that file was left by a dead one.
/// </summary>
internal sealed class IndexLock : IDisposable
{
    private const string Mark =
        "pcheckout lock 1\nIf no pcheckout is running, run 'pcheckout resume' or 'pcheckout abort'.\n";

    private readonly FileStream alive;
    private readonly string lockFile;

    /// <summary>Becomes the one pcheckout at work here, without yet taking git's lock.</summary>
    public IndexLock(RepositoryLayout layout, string stateFolder)
    {
        lockFile = layout.IndexFile + ".lock";
        Directory.CreateDirectory(stateFolder);
        alive = TryHold(stateFolder, FileAccess.ReadWrite)
            ?? throw CheckoutException.Fatal(
                $"another pcheckout is running in '{layout.Root}' and holds '{lockFile}'. Wait for it to end.");
        WasLeftBehind = IsOurs();
    }

    public bool WasLeftBehind { get; }

    public static bool HasLiveOwner(string stateFolder)
    {
        using var handle = TryHold(stateFolder, FileAccess.Read);
        return handle is null;
    }

    public void Take()
    {
        if (WasLeftBehind)
        {
            return;
        }

        string draft = lockFile + ".pcheckout";
        try
        {
            using (var file = OwnFiles.Create(draft))
            {
                file.Write(Encoding.ASCII.GetBytes(Mark));
            }

            OwnFiles.RenameIfFree(draft, Path.GetFileName(lockFile));
        }
        catch (IOException failure)
        {
            OwnFiles.Delete(draft);
            throw CheckoutException.Fatal(
                failure is FileSystemException { Error: FileError.Exists }
                    ? $"Unable to create '{lockFile}': File exists.\nAnother git process seems to be running in this "
                        + "repository. Wait for it; if there is none, remove the file."
                    : $"cannot create '{lockFile}': {failure.Message}",
                failure);
        }
    }

    /// <summary>Removes the lock if it is ours, and never another program's.</summary>
    public void Release()
    {
        if (IsOurs())
        {
            OwnFiles.Delete(lockFile);
        }
    }

    public void Dispose() => alive.Dispose();

    private static FileStream? TryHold(string stateFolder, FileAccess access)
    {
        const int sharingViolation = unchecked((int)0x80070020), wouldBlockOnLinux = 11, wouldBlockOnMac = 35;
        try
        {
            return new FileStream(
                Path.Join(stateFolder, "owner"), FileMode.OpenOrCreate, access, FileShare.None, bufferSize: 0);
        }
        catch (IOException busy) when (busy.HResult is sharingViolation or wouldBlockOnLinux or wouldBlockOnMac)
        {
            return null;
        }
    }

    private bool IsOurs() =>
        new FileInfo(lockFile) is { Exists: true } file
        && file.Length == Mark.Length
        && File.ReadAllText(lockFile) == Mark;
}
