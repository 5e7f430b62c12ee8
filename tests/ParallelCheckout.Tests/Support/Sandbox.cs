using System.Globalization;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace ParallelCheckout.Tests.Support;

/// <summary>Cuts the test process off from the user's git configuration, once, and hands out scratch folders.</summary>
internal static partial class Sandbox
{
    private const string Date = "1700000000 +0000";

    private const string GlobalConfig = """
        [user]
            name = Test
            email = test@example.invalid
        [init]
            defaultBranch = main
        [gc]
            auto = 0
        [maintenance]
            auto = false
        [protocol "file"]
            allow = always
        [pcheckout]
            handOver = false

        """;

    private static readonly string Root = Directory.CreateTempSubdirectory("pcheckout-").FullName;
    private static int folders;

    /// <summary>The user's own home, for programs such as dotnet that keep a cache there.</summary>
    public static string RealHome { get; } = Environment.GetFolderPath(Environment.SpecialFolder.UserProfile);

    public static string NewFolder() =>
        Directory.CreateDirectory(
            Path.Combine(Root, Interlocked.Increment(ref folders).ToString(CultureInfo.InvariantCulture))).FullName;

    public static void Delete(string folder)
    {
        if (!Directory.Exists(folder))
        {
            return;
        }

        if (OperatingSystem.IsWindows())
        {
            DeleteOnWindows(new DirectoryInfo(folder));
            return;
        }

        try
        {
            Directory.Delete(folder, recursive: true);
        }
        catch (IOException)
        {
            // .NET cannot name a file whose name is not UTF-8.
            RunResult.Of("rm", Path.GetTempPath(), ["-rf", folder]).AssertSuccess();
        }
    }

    [ModuleInitializer]
    internal static void Enter()
    {
        foreach (string name in Environment.GetEnvironmentVariables().Keys)
        {
            if (name.StartsWith("GIT_", StringComparison.Ordinal) && name != "GIT_EXEC_PATH")
            {
                Set(name, null);
            }
        }

        string home = NewFolder();
        File.WriteAllText(Path.Combine(home, ".gitconfig"), GlobalConfig);
        Set("HOME", home);
        Set("XDG_CONFIG_HOME", null);
        Set("NO_COLOR", null);
        Set("LC_ALL", OperatingSystem.IsMacOS() ? "en_US.UTF-8" : "C.UTF-8");
        Set("GIT_CONFIG_NOSYSTEM", "1");
        Set("GIT_ATTR_NOSYSTEM", "1");
        Set("GIT_TERMINAL_PROMPT", "0");
        Set("GIT_AUTHOR_DATE", Date);
        Set("GIT_COMMITTER_DATE", Date);
        AppDomain.CurrentDomain.ProcessExit += (_, _) => Delete(Root);
    }

    /// <summary>A recursive Directory.Delete throws at a junction, and at git's read-only objects.</summary>
    private static void DeleteOnWindows(FileSystemInfo item)
    {
        if (item.Attributes.HasFlag(FileAttributes.ReadOnly))
        {
            item.Attributes &= ~FileAttributes.ReadOnly;
        }

        if (item is DirectoryInfo folder && !item.Attributes.HasFlag(FileAttributes.ReparsePoint))
        {
            Array.ForEach(folder.GetFileSystemInfos(), DeleteOnWindows);
        }

        item.Delete();
    }

    private static void Set(string name, string? value)
    {
        Environment.SetEnvironmentVariable(name, value);
        if (!OperatingSystem.IsWindows())
        {
            // On Unix .NET keeps its own copy of the environment, which libgit2 does not see.
            _ = value is null ? unsetenv(name) : setenv(name, value, 1);
        }
    }

    [LibraryImport("libc", StringMarshalling = StringMarshalling.Utf8)]
    private static partial int setenv(string name, string value, int overwrite);

    [LibraryImport("libc", StringMarshalling = StringMarshalling.Utf8)]
    private static partial int unsetenv(string name);
}
