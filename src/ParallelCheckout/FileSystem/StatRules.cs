namespace ParallelCheckout.FileSystem;

/// <summary>The settings <c>core.trustctime</c> and <c>core.checkStat=minimal</c>.</summary>
internal readonly record struct StatCheck(bool TrustCtime, bool Minimal);

internal static class StatRules
{
    /// <summary>
    /// Whether a file looks as it did when it was recorded. One rule serves every platform, as each layer
    /// fills the fields the way its git does. The device never counts: it changes between mounts.
    /// </summary>
    public static bool Matches(in StatData recorded, in StatData onDisk, StatCheck check)
    {
        if (recorded.Size != onDisk.Size || recorded.Modified.Seconds != onDisk.Modified.Seconds)
        {
            return false;
        }

        if (check.Minimal)
        {
            return true;
        }

        // Most builds of git ignore nanoseconds. Counting them costs at worst one hash, and catches an edit
        // within the second.
        uint before = recorded.Modified.Nanoseconds, now = onDisk.Modified.Nanoseconds;
        return (before == now || before == 0 || now == 0)
            && (!check.TrustCtime || recorded.Changed.Seconds == onDisk.Changed.Seconds)
            && recorded.Inode == onDisk.Inode
            && recorded.User == onDisk.User
            && recorded.Group == onDisk.Group;
    }
}
