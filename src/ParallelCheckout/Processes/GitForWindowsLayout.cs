using System.Diagnostics;

namespace ParallelCheckout.Processes;

/// <summary>The folders of Git for Windows, which are the same in its installer, PortableGit and MinGit.</summary>
internal static class GitForWindowsLayout
{
    /// <summary>From <c>mingw64\libexec\git-core\git.exe</c>, which an alias or a hook finds first on PATH.</summary>
    private const int MostLevels = 4;

    /// <summary>
    /// Git's own folder is named after the compiler that built it. Newer builds keep a mingw64 of launchers.
    /// </summary>
    private static string[] Prefixes => ["clangarm64", "ucrt64", "mingw64", "mingw32"];

    /// <summary>
    /// The installation that a git.exe belongs to. Null for a package manager's shim, which is elsewhere.
    /// </summary>
    public static string? RootOf(string? git)
    {
        string? folder = git;
        for (int level = 0; level < MostLevels; level++)
        {
            folder = Path.GetDirectoryName(folder);
            if (IsRoot(folder))
            {
                return folder;
            }
        }

        return null;
    }

    public static bool IsRoot(string? folder) => folder is not null && File.Exists(Path.Join(folder, "cmd", "git.exe"));

    /// <summary>What <c>%(prefix)</c> stands for.</summary>
    public static string Prefix(string root) =>
        Prefixes.Select(name => Path.Join(root, name)).FirstOrDefault(Directory.Exists) ?? root;

    /// <summary>The git.exe that the others of its installation start; null outside one.</summary>
    public static string? RealGit(string git) =>
        OperatingSystem.IsWindows() && RootOf(git) is { } root ? Path.Join(Prefix(root), "bin", "git.exe") : null;

    /// <summary>Major and minor, from the program's version resource.</summary>
    public static Version? VersionOf(string git) =>
        RealGit(git) is { } real
        && File.Exists(real)
        && FileVersionInfo.GetVersionInfo(real) is { FileMajorPart: > 0 } resource
            ? new Version(resource.FileMajorPart, resource.FileMinorPart)
            : null;

    /// <summary>What git puts first on PATH, so that a script's find or sort is not Windows' own.</summary>
    public static string[] ToolFolders(string root) => [Path.Join(Prefix(root), "bin"), Path.Join(root, "usr", "bin")];

    /// <summary>
    /// The git in cmd or bin only sets some variables and starts the real one. Doing that here spares a process.
    /// "git gui" keeps its launcher, which does not wait for it.
    /// </summary>
    public static void SkipLauncher(ProcessStartInfo start)
    {
        string? folder = Path.GetDirectoryName(start.FileName), root = Path.GetDirectoryName(folder);
        string launcher = $"{Path.GetFileName(folder)}/{Path.GetFileName(start.FileName)}".ToLowerInvariant();
        if (launcher is "cmd/git.exe" or "bin/git.exe"
            && start.ArgumentList is not ["gui", ..]
            && root is not null
            && Prefix(root) is var prefix
            && prefix != root
            && File.Exists(Path.Join(prefix, "bin", "git.exe")))
        {
            start.FileName = Path.Join(prefix, "bin", "git.exe");
            SetVariables(start, root);
        }
    }

    /// <summary>What each of the installation's launchers sets for the program that it starts.</summary>
    public static void SetVariables(ProcessStartInfo start, string root)
    {
        var variables = start.Environment;
        string? Old(string name) => variables.TryGetValue(name, out string? value) ? value : null;
        variables["MSYSTEM"] = Path.GetFileName(Prefix(root)).ToUpperInvariant();
        variables["PLINK_PROTOCOL"] = Old("PLINK_PROTOCOL") ?? "ssh";
        string? home = variables["HOME"] = Old("HOME") ?? GitFolders.Home();
        string[] own = home is null ? [] : [Path.Join(home, "bin")];
        variables["PATH"] = string.Join(Path.PathSeparator, [.. ToolFolders(root), .. own, Old("PATH")]);
        string options = Path.Join(root, "etc", "git-bash.config");
        foreach (string line in File.Exists(options) ? File.ReadAllLines(options) : [])
        {
            if (line.Split('=', 2) is ["MSYS", var value])
            {
                variables["MSYS"] = $"{value} {Old("MSYS")}".TrimEnd();
            }
        }
    }

    /// <summary>
    /// The program that runs a script, or null if it names none. Only the base name after <c>#!</c> counts, and is
    /// looked for on PATH: the folders and the options were written for another system.
    /// </summary>
    public static string? Interpreter(ReadOnlySpan<char> script)
    {
        int end = script.IndexOfAny('\r', '\n');
        if (!script.StartsWith("#!") || end < 0)
        {
            return null;
        }

        var line = script[..end];
        int folderEnd = line.Contains('/') ? line.LastIndexOf('/') : line.LastIndexOf('\\');
        string name = line[(folderEnd + 1)..].ToString().Split(' ')[0];
        return folderEnd < 0 || name.Length == 0 ? null : name;
    }
}
