using ParallelCheckout.FileSystem.Unix;

namespace ParallelCheckout.FileSystem;

/// <summary>
/// Git's lock on one file, NAME.lock, made so that its owner can be told. It appears with our mark already in it, and
/// stays open exclusively. So a marked lock that nobody holds was left by a dead pcheckout, and is taken over.
/// </summary>
internal sealed class GitLock : IDisposable
{
    public const string Suffix = ".lock";

    // No ref ends in a dot or holds a tilde, so neither is a lock of git's, and git lists neither as a ref.
    private const string MarkDraft = "..lock", ContentDraft = "~.lock";

    private readonly string file;
    private readonly WritePolicy policy;
    private readonly FileStream held;
    private bool isOver;

    private GitLock(string file, WritePolicy policy, FileStream held) =>
        (this.file, this.policy, this.held) = (file, policy, held);

    public bool WasLeftBehind { get; private init; }

    private string Draft => DraftOf(file);

    private static ReadOnlySpan<byte> Mark =>
        "pcheckout lock 1\nIf no pcheckout is running, run 'pcheckout resume' or 'pcheckout abort'.\n"u8;

    /// <summary>Where the next content waits between <see cref="Stage"/> and <see cref="Commit"/>.</summary>
    public static string DraftOf(string file) => Stem(file) + ContentDraft;

    /// <summary>Waits for another program's lock as long as the policy says. The file's folder must exist.</summary>
    public static GitLock Take(string file, WritePolicy policy, CancellationToken cancellation = default)
    {
        var retry = policy.Retry(cancellation);
        for (long waited = 0; ;)
        {
            if ((File.Exists(file + Suffix) ? TakeOver(file, policy) : TryCreate(file, policy)) is { } taken)
            {
                return taken;
            }

            if (!retry.Pause(ref waited))
            {
                throw Busy(file);
            }
        }
    }

    /// <summary>Null unless a dead pcheckout has left its lock on the file.</summary>
    public static GitLock? TakeOver(string file, WritePolicy policy)
    {
        // Another program's lock is not even opened: on Windows that would get in its way.
        if (new FileInfo(file + Suffix) is not { Exists: true } found
            || found.Length != Mark.Length
            || TryHold(found.FullName, FileMode.Open) is not { } held)
        {
            return null;
        }

        Span<byte> content = stackalloc byte[Mark.Length + 1];
        if (content[..held.Read(content)].SequenceEqual(Mark))
        {
            return new GitLock(file, policy, held) { WasLeftBehind = true };
        }

        held.Dispose();
        return null;
    }

    /// <summary>Fails as <see cref="Take"/> would, but takes nothing.</summary>
    public static void AwaitFree(string file, WritePolicy policy)
    {
        try
        {
            if (File.Exists(file + Suffix))
            {
                Take(file, policy).Dispose();
            }
            else if (Path.GetFileName(file) is var name && NameLimit.Shortened(name) != name)
            {
                // Only trying shows whether the volume has room for the name and the ending.
                Take(Path.Join(HostPaths.Existing(Path.GetDirectoryName(file)!), name), policy).Dispose();
            }
        }
        catch (CheckoutException failure) when (IsFolderGone(failure))
        {
            // The lock has gone with it.
        }
    }

    /// <summary>Git removes a folder of refs as soon as it has released the last lock there.</summary>
    public static bool IsFolderGone(CheckoutException failure) => failure.InnerException is DirectoryNotFoundException;

    /// <summary>Removes what dead pcheckouts have left of their locks, but none that guards a journal.</summary>
    public static void ClearLeftovers(string folder, SearchOption depth, WritePolicy policy)
    {
        foreach (string found in Directory.Exists(folder) ? Directory.GetFiles(folder, "*" + Suffix, depth) : [])
        {
            bool isDraft = found.EndsWith(MarkDraft, StringComparison.Ordinal);
            using var draft = isDraft ? TryHold(found, FileMode.Open) : null;
            if (draft is not null)
            {
                OwnFiles.Delete(found);
            }
            else if (Path.GetFileName(found) != "index.lock" || !(Has(found, "journal") || Has(found, "done")))
            {
                TakeOver(found[..^Suffix.Length], policy)?.Dispose();
            }
        }

        static bool Has(string beside, string name) =>
            File.Exists(Path.Join(Path.GetDirectoryName(beside), "pcheckout", name));
    }

    /// <summary>Opens a file that nobody else can hold until this process lets go or dies. Null if one does.</summary>
    public static FileStream? TryHold(string path, FileMode mode, FileAccess access = FileAccess.ReadWrite)
    {
        const int SharingViolation = unchecked((int)0x80070020), WouldBlockOnLinux = 11, WouldBlockOnMac = 35;
        try
        {
            var share = OperatingSystem.IsWindows() ? FileShare.Delete : FileShare.None;
            var held = new FileStream(path, mode, access, share, bufferSize: 0);

            // On Unix opening and locking are two steps, between which the last holder may have taken the name away.
            if (OperatingSystem.IsWindows() || UnixHost.HasName(held.SafeFileHandle, path))
            {
                return held;
            }

            held.Dispose();
            return null;
        }
        catch (Exception failure) when (
            failure is FileNotFoundException or { HResult: SharingViolation or WouldBlockOnLinux or WouldBlockOnMac }
            || (failure is UnauthorizedAccessException && (mode == FileMode.Open || OperatingSystem.IsWindows())))
        {
            return null;
        }
    }

    /// <summary>Replaces the file in one step. It keeps its mode.</summary>
    public void Replace(byte[] content, Flushed part = Flushed.None)
    {
        Stage(content, part);
        Commit();
    }

    public void Stage(byte[] content, Flushed part) => policy.Write(Draft, file, part, draft => draft.Write(content));

    public void Commit() => OwnFiles.Replace(Draft, file, policy.Retry());

    /// <summary>Lets go, but leaves the lock in git's way until a pcheckout takes it over.</summary>
    public void LeaveBehind()
    {
        isOver = true;
        held.Dispose();
    }

    /// <summary>Removes the lock, unless somebody else has done so: the one there now is then not ours.</summary>
    public void Dispose()
    {
        using (held)
        {
            if (!isOver && IsStillOurs())
            {
                isOver = true;
                OwnFiles.Delete(Draft, policy.Retry());
                OwnFiles.Delete(file + Suffix, policy.Retry());
            }
        }
    }

    /// <summary>The drafts' endings are longer than git's, for which a long name may leave just enough room.</summary>
    private static string Stem(string file) =>
        Path.Join(Path.GetDirectoryName(file), NameLimit.Shortened(Path.GetFileName(file)));

    private static GitLock? TryCreate(string file, WritePolicy policy)
    {
        string draft = Stem(file) + MarkDraft;
        FileStream? held = null;
        try
        {
            if ((held = TryHold(draft, FileMode.OpenOrCreate)) is null)
            {
                return null;
            }

            policy.Share(draft);
            held.Write(Mark);
            OwnFiles.RenameIfFree(draft, Path.GetFileName(file) + Suffix, policy.Retry());
            return new GitLock(file, policy, held);
        }
        catch (Exception failure) when (failure is IOException or UnauthorizedAccessException or CheckoutException)
        {
            if (held is not null)
            {
                using (held)
                {
                    OwnFiles.Delete(draft);
                }
            }

            return failure is FileSystemException { Error: FileError.Exists }
                ? null
                : throw CheckoutException.Fatal($"Unable to create '{file}{Suffix}': {failure.Message}", failure);
        }
    }

    private static CheckoutException Busy(string file)
    {
        const string Cure = $"{GitPhrases.AnotherProcess} an editor's. Wait for it; if there is none";
        string name = file + Suffix;
        return !File.Exists(name) ? CheckoutException.Fatal($"Unable to create '{name}': Permission denied.")
            : file.EndsWith(Path.DirectorySeparatorChar + "config", StringComparison.Ordinal)
                ? CheckoutException.Refused($"{GitPhrases.ConfigLocked(file)}\n{Cure}, remove '{name}'.")
            : CheckoutException.Fatal($"Unable to create '{name}': File exists.\n{Cure}, remove the file.");
    }

    private bool IsStillOurs() => OperatingSystem.IsWindows()
        ? new FileInfo(file + Suffix) is { Exists: true } found && found.Length == Mark.Length
        : UnixHost.HasName(held.SafeFileHandle, file + Suffix);
}
