using ParallelCheckout.FileSystem.Unix;
using ParallelCheckout.FileSystem.Windows;

namespace ParallelCheckout.FileSystem;

/// <summary>The parts of a repository that core.fsync can name, as far as pcheckout writes them.</summary>
[Flags]
internal enum Flushed
{
    None = 0,
    LooseObject = 1,
    Pack = 2,
    PackMetadata = 4,
    Index = 8,
    Reference = 16,
}

internal enum FlushMethod
{
    Full,

    /// <summary>Leaves the data in the drive's own cache.</summary>
    WriteOut,

    /// <summary>Full, but where many loose objects are written one flush of the drive serves all.</summary>
    Batch,
}

/// <summary>How one repository's own files are written: who may use them, and what must reach the disk.</summary>
/// <param name="LockTimeout">How many milliseconds to wait for a lock or a file that another program holds.</param>
/// <param name="Granted">The permissions that core.sharedRepository gives to every file.</param>
/// <param name="Withheld">Those that it takes away.</param>
internal sealed record WritePolicy(
    long LockTimeout, Flushed Flushes, FlushMethod Method, UnixFileMode Granted, UnixFileMode Withheld)
{
    private const UnixFileMode AnyRead = UnixFileMode.UserRead | UnixFileMode.GroupRead | UnixFileMode.OtherRead;
    private const UnixFileMode AnyWrite = UnixFileMode.UserWrite | UnixFileMode.GroupWrite | UnixFileMode.OtherWrite;

    /// <summary>Git's on this system.</summary>
    public static WritePolicy Default { get; } = new(
        HeldFileRetry.DefaultTimeoutMilliseconds,
        Flushed.Pack | Flushed.PackMetadata | (OperatingSystem.IsWindows() ? Flushed.LooseObject : 0),
        OperatingSystem.IsWindows() ? FlushMethod.Batch
            : OperatingSystem.IsMacOS() ? FlushMethod.WriteOut
            : FlushMethod.Full,
        Granted: 0,
        Withheld: 0);

    public HeldFileRetry Retry(CancellationToken cancellation = default) => new(LockTimeout, cancellation);

    /// <summary>Writes a whole file or none, with the mode of the original if there is one.</summary>
    public void Write(string draft, string original, Flushed part, Action<Stream> write)
    {
        OwnFiles.Delete(draft);
        try
        {
            var kept = !OperatingSystem.IsWindows() && new FileInfo(original) is { Exists: true, LinkTarget: null } old
                ? old.UnixFileMode
                : (UnixFileMode?)null;
            using var file = OwnFiles.Create(draft, kept);
            if (!OperatingSystem.IsWindows() && kept is { } mode)
            {
                // The umask has had its say in the creation.
                File.SetUnixFileMode(file.SafeFileHandle, mode);
            }
            else
            {
                Share(draft);
            }

            write(file);
            Flush(file, part);
        }
        catch
        {
            OwnFiles.Delete(draft);
            throw;
        }
    }

    /// <summary>Gives a file new content in one step, where no other writer needs to be kept out.</summary>
    public void Replace(string draft, string file, Flushed part, byte[] content)
    {
        Write(draft, file, part, stream => stream.Write(content));
        CreateFolder(Path.GetDirectoryName(file)!);
        OwnFiles.Replace(draft, file, Retry());
    }

    /// <summary>Read-only once it is closed, and named so that <c>git gc</c> clears it away after a kill.</summary>
    public FileStream CreateObjectFile(string folder, string kind, int bufferBytes = 0)
    {
        string name = $"tmp_{kind}_{Guid.NewGuid():N}"[..(kind.Length + 17)];
        var file = OwnFiles.Create(Path.Join(folder, name), AnyRead, bufferBytes);
        Share(file.Name);
        return file;
    }

    public void Flush(FileStream file, Flushed part, FlushMethod? method = null)
    {
        if ((Flushes & part) == 0)
        {
            return;
        }

        file.Flush();
        var handle = file.SafeFileHandle;
        if ((method ?? Method) != FlushMethod.WriteOut
            || !(OperatingSystem.IsWindows() ? WindowsHost.TryWriteOut(handle) : UnixHost.TryWriteOut(handle)))
        {
            file.Flush(flushToDisk: true);
        }
    }

    /// <summary>Makes the folder and any parent that it lacks.</summary>
    public void CreateFolder(string folder)
    {
        if (!Directory.Exists(folder))
        {
            CreateFolder(Path.GetDirectoryName(folder)!);
            Directory.CreateDirectory(folder);
            Share(folder);
        }
    }

    /// <summary>Gives a file or a folder that was just made the permissions of a shared repository.</summary>
    public void Share(string path)
    {
        if (OperatingSystem.IsWindows() || Granted == 0)
        {
            return;
        }

        var old = File.GetUnixFileMode(path);
        var mode = (old & ~Withheld) | (old.HasFlag(UnixFileMode.UserWrite) ? Granted : Granted & ~AnyWrite);

        // Whoever may read a program or a folder may run or enter it, and a group's folder hands the group down.
        mode |= old.HasFlag(UnixFileMode.UserExecute) ? (UnixFileMode)((int)(mode & AnyRead) >> 2) : 0;
        bool isForGroup = (mode & (UnixFileMode.GroupRead | UnixFileMode.GroupWrite)) != 0;
        mode |= isForGroup && OperatingSystem.IsLinux() && Directory.Exists(path) ? UnixFileMode.SetGroup : 0;
        if (mode != old)
        {
            File.SetUnixFileMode(path, mode);
        }
    }
}
