using ParallelCheckout.FileSystem.Unix;
using ParallelCheckout.FileSystem.Windows;

namespace ParallelCheckout.FileSystem;

/// <summary>What the operating system knows of the user who runs the command.</summary>
internal static class Account
{
    /// <summary>Empty when the system has none.</summary>
    public static string FullName() => OperatingSystem.IsWindows() ? "" : UnixHost.User().FullName;

    /// <summary>The address that git makes up when none is configured, without its DNS look-up.</summary>
    public static string Address()
    {
        if (OperatingSystem.IsWindows())
        {
            return $"{Environment.UserName}@{Environment.MachineName}.(none)";
        }

        const string MailName = "/etc/mailname";
        string host = File.Exists(MailName) ? File.ReadAllText(MailName).Split('\n')[0] : UnixHost.HostName();
        return UnixHost.User().Login + "@" + host + (host.Contains('.') ? "" : ".(none)");
    }

    public static TimeSpan UtcOffset(long unixSeconds) =>
        OperatingSystem.IsWindows()
            ? DateTimeOffset.FromUnixTimeSeconds(unixSeconds).ToLocalTime().Offset
            : UnixHost.UtcOffset(unixSeconds);

    /// <summary>Whether git would take the file or folder for the user's own.</summary>
    public static bool Owns(string path) =>
        OperatingSystem.IsWindows() ? WindowsHost.IsOwnedByUser(path) : UnixHost.IsOwnedByUser(path);
}
