using Microsoft.Win32;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Processes;

/// <summary>
/// Where git keeps the files of the user and of the installation. Starting git to ask would cost more
/// than a small switch.
/// </summary>
internal static class GitFolders
{
    public static string? Home()
    {
        string? home = Programs.Variable("HOME");
        if (home is not null || !OperatingSystem.IsWindows())
        {
            return home;
        }

        // For a service this pair names System32, which Git for Windows passes over.
        string drive = Programs.Variable("HOMEDRIVE") + Programs.Variable("HOMEPATH");
        bool usable = Directory.Exists(drive)
            && !drive.Equals(Environment.SystemDirectory, StringComparison.OrdinalIgnoreCase);
        return usable ? drive : Programs.Variable("USERPROFILE");
    }

    /// <summary>The user's "config", "ignore" or "attributes" file, which need not exist.</summary>
    public static string? UserFile(string name)
    {
        if (Programs.Variable("XDG_CONFIG_HOME") is { } folder)
        {
            return Path.Join(folder, "git", name);
        }

        string? roaming = OperatingSystem.IsWindows() && Programs.Variable("APPDATA") is { } data
            ? Path.Join(data, "Git", name)
            : null;
        return File.Exists(roaming) ? roaming : Home() is { } home ? Path.Join(home, ".config", "git", name) : null;
    }

    /// <summary>The installation's "gitconfig" or "gitattributes" file, which need not exist.</summary>
    public static string? SystemFile(string name)
    {
        string? own = Installation() is { } root ? Path.Join(root, "etc", name) : null;
        return OperatingSystem.IsWindows() || File.Exists(own) ? own : "/etc/" + name;
    }

    /// <summary>The folder that git is installed in, or null.</summary>
    public static string? Installation()
    {
        string? git = Programs.Find("git");
        if (!OperatingSystem.IsWindows())
        {
            return Path.GetDirectoryName(Path.GetDirectoryName(git));
        }

        // Scoop puts a shim on PATH, and names the real folder in this variable.
        string? root = GitForWindowsLayout.RootOf(git) ?? Programs.Variable("GIT_INSTALL_ROOT");
        if (GitForWindowsLayout.IsRoot(root))
        {
            return root;
        }

        return Registry.GetValue(@"HKEY_CURRENT_USER\Software\GitForWindows", "InstallPath", null) as string
            ?? Registry.GetValue(@"HKEY_LOCAL_MACHINE\Software\GitForWindows", "InstallPath", null) as string;
    }

    /// <summary>
    /// The folder of this git's own programs, known by the copy of git in it. Null for an unusual layout or a wrapper.
    /// </summary>
    public static string? ProgramsOf(string git)
    {
        static long SizeOf(string file) => new FileInfo(HostPaths.Real(file)) is { Exists: true } it ? it.Length : -1;
        string real = GitForWindowsLayout.RealGit(git) ?? HostPaths.Real(git);
        string? prefix = Path.GetDirectoryName(Path.GetDirectoryName(real));
        return Array.Find(
            [Path.Join(prefix, "libexec", "git-core"), Path.Join(prefix, "lib", "git-core")],
            folder => SizeOf(Path.Join(folder, Shim.FileName)) is > 0 and var size && size == SizeOf(real));
    }

    /// <summary>Expands the <c>~</c> or <c>%(prefix)</c> at the start of a path setting.</summary>
    public static string Expand(string path)
    {
        const string Prefix = "%(prefix)/";
        if (path.StartsWith(Prefix, StringComparison.Ordinal))
        {
            // An absolute path after the prefix stands for itself, which is how git spells a share.
            string root = Installation() ?? "";
            string prefix = OperatingSystem.IsWindows() ? GitForWindowsLayout.Prefix(root) : root;
            return Path.Combine(prefix, path[Prefix.Length..]);
        }

        return path is "~" or ['~', '/', ..] && Home() is { } home ? home + path[1..] : path;
    }
}
