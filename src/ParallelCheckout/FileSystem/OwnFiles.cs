namespace ParallelCheckout.FileSystem;

/// <summary>The files that git and pcheckout keep for themselves: refs, the index, the journal, lists.</summary>
internal static class OwnFiles
{
    /// <summary>Renames one over another, which Windows refuses for as long as any program reads that one.</summary>
    public static void Replace(string source, string destination, HeldFileRetry? retry = null)
    {
        retry ??= new HeldFileRetry(HeldFileRetry.DefaultTimeoutMilliseconds, CancellationToken.None);
        for (long waited = 0; ;)
        {
            try
            {
                File.Move(source, destination, overwrite: true);
                return;
            }
            catch (Exception failure)
                when (OperatingSystem.IsWindows()
                    && failure is UnauthorizedAccessException or (IOException and not FileNotFoundException))
            {
                if (!retry.Pause(ref waited))
                {
                    throw HeldFileRetry.GiveUp(
                        Path.GetDirectoryName(destination)!,
                        [new(FileError.Locked, "replace", GitPath.From(destination), FileErrors.LockedCause)]);
                }
            }
        }
    }
}
