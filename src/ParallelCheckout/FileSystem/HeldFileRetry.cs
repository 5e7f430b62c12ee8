using ParallelCheckout.FileSystem.Windows;

namespace ParallelCheckout.FileSystem;

/// <summary>
/// Waits for files that another program holds. Virus scanners, indexers and editors mostly let go within moments,
/// so a request is tried again at growing intervals. Nobody is ever asked. Thread-safe.
/// </summary>
internal sealed class HeldFileRetry(long timeoutMilliseconds, CancellationToken cancellation)
{
    public const int DefaultTimeoutMilliseconds = 3000;
    private const int LongestPauseMilliseconds = 50;
    private const int MostNamed = 20;

    /// <summary>The Restart Manager takes only files, and slows down with their number.</summary>
    private const int MostAskedAbout = 500;

    public static HeldFileRetry Default { get; } = new(DefaultTimeoutMilliseconds, CancellationToken.None);

    /// <summary>
    /// Windows answers "access denied" for some kinds of use, such as a deletion that is under way on a share.
    /// </summary>
    public static bool MayPass(FileSystemException failure) =>
        failure.Error == FileError.Locked || (failure.Error == FileError.Denied && OperatingSystem.IsWindows());

    /// <summary>Names the files and whoever holds them.</summary>
    public static CheckoutException GiveUp(string root, List<FileSystemException> failures)
    {
        failures.Sort((left, right) => left.Path.CompareTo(right.Path));

        // Only Windows lets an open file stop a checkout.
        var files = failures.SelectMany(failure => FilesAt(Path.GetFullPath(failure.Path.ToText(), root)));
        var holders = OperatingSystem.IsWindows() ? RestartManager.Holders([.. files.Take(MostAskedAbout)]) : [];
        string rest = failures.Count > MostNamed ? $"\nand {failures.Count - MostNamed} more" : "";
        string cure = holders.Count > 0 ? $"Close {string.Join(" and ", holders)}."
            : failures.Exists(failure => failure.Error == FileError.Locked) ? "Close that program."
            : "Check the permissions of the file and its folder, and close any program that uses it.";
        return CheckoutException.Refused(
            $"{string.Join('\n', failures.Take(MostNamed).Select(failure => failure.Message))}{rest}.\n{cure}",
            failures[0])
            .Because(RefusalKind.FilesInUse, failures.Select(failure => failure.Path), cure);
    }

    /// <summary>
    /// Pauses before another try, each time as long as all pauses before it. False when the time is used up.
    /// </summary>
    public bool Pause(ref long waitedMilliseconds)
    {
        int pause = (int)Math.Min(
            Math.Clamp(waitedMilliseconds, 1, LongestPauseMilliseconds),
            Math.Max(timeoutMilliseconds - waitedMilliseconds, 0));
        cancellation.WaitHandle.WaitOne(pause);
        cancellation.ThrowIfCancellationRequested();
        waitedMilliseconds += pause;
        return pause > 0;
    }

    /// <summary>Repeats a request until it succeeds, fails for another reason, or the time is used up.</summary>
    public T Insist<T>(IWorkTree disk, GitPath path, Func<IWorkTree, GitPath, T> request)
    {
        for (long waited = 0; ;)
        {
            try
            {
                return request(disk, path);
            }
            catch (FileSystemException failure) when (MayPass(failure))
            {
                if (!Pause(ref waited))
                {
                    throw GiveUp(disk.Root, [failure]);
                }
            }
        }
    }

    private static IEnumerable<string> FilesAt(string path) => Directory.Exists(path)
        ? Directory.EnumerateFiles(
            path,
            "*",
            new EnumerationOptions { RecurseSubdirectories = true, AttributesToSkip = FileAttributes.ReparsePoint })
        : [path];
}
