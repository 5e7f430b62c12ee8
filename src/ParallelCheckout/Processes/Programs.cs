using System.Diagnostics;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Processes;

/// <summary>
/// Prepares other programs to start, always by absolute path: given a bare name, .NET looks in the current folder,
/// where a repository can put a "git" of its own. The caller chooses what to redirect.
/// </summary>
internal static class Programs
{
    /// <summary>Carries <c>-c</c> settings to a child program.</summary>
    public const string SettingsVariable = "GIT_CONFIG_PARAMETERS";

    private const string ExecPathVariable = "GIT_EXEC_PATH";

    private static readonly Lazy<string?> GitsOwnFolder = new(FindExecPath);

    /// <summary>A command asks for git many times, and each search looks into every folder on PATH.</summary>
    private static FoundGit? lastFound;

    /// <summary>
    /// Git puts it first on PATH, so a script finds git-sh-setup there, and git itself and not a shim.
    /// </summary>
    public static string? ExecPath => GitsOwnFolder.Value;

    /// <summary>Null for one that is unset or empty.</summary>
    public static string? Variable(string name) =>
        Environment.GetEnvironmentVariable(name) is { Length: > 0 } value ? value : null;

    /// <summary>The first on PATH. For "git" that is git itself, and never pcheckout under that name.</summary>
    public static string? Find(string name)
    {
        if (name != "git")
        {
            return FindAll(name).FirstOrDefault();
        }

        string? path = Environment.GetEnvironmentVariable("PATH");
        if (lastFound is not { Program: not null } found || found.SearchPath != path)
        {
            lastFound = found = new(path, FindAll(name).FirstOrDefault(program => !Shim.Is(program)));
        }

        return found.Program;
    }

    /// <summary>Searches the absolute entries of PATH.</summary>
    public static IEnumerable<string> FindAll(string name)
    {
        foreach (string entry in (Environment.GetEnvironmentVariable("PATH") ?? "").Split(Path.PathSeparator))
        {
            string folder = entry.Trim('"');
            if (Path.IsPathFullyQualified(folder) && Executable(Path.Join(folder, name)) is { } program)
            {
                yield return program;
            }
        }
    }

    /// <summary>The program at a path that lacks Windows' ".exe", or null.</summary>
    public static string? Executable(string path)
    {
        const UnixFileMode AnyExecute =
            UnixFileMode.UserExecute | UnixFileMode.GroupExecute | UnixFileMode.OtherExecute;
        if (OperatingSystem.IsWindows())
        {
            return File.Exists(path + ".exe") ? path + ".exe" : null;
        }

        // A link that leads nowhere exists too.
        return File.Exists(path) && File.Exists(HostPaths.Real(path)) && (File.GetUnixFileMode(path) & AnyExecute) != 0
            ? path
            : null;
    }

    /// <summary>git, tied to no repository.</summary>
    public static ProcessStartInfo Git(string folder, IReadOnlyList<string> settings, params string[] arguments)
    {
        string git = Find("git")
            ?? throw CheckoutException.Fatal(
                $"this needs 'git {Array.Find(arguments, word => word[0] != '-' && !word.Contains('='))}', "
                + "but git is not on PATH; install git.");
        return Prepare(new ProcessStartInfo(git, arguments), folder, settings);
    }

    /// <summary>A command from the configuration, as git runs it: by sh, with the arguments appended.</summary>
    public static ProcessStartInfo Shell(
        string folder, IReadOnlyList<string> settings, string command, params string[] arguments)
    {
        string[] words = ["-c", arguments.Length > 0 ? command + " \"$@\"" : command, command, .. arguments];
        var start = OperatingSystem.IsWindows() ? WindowsShell(command, words) : new ProcessStartInfo("/bin/sh", words);
        if (ExecPath is { } own)
        {
            start.Environment[ExecPathVariable] = HostPaths.Slashed(own);
            start.Environment["PATH"] = start.Environment.TryGetValue("PATH", out string? path)
                ? own + Path.PathSeparator + path
                : own;
        }

        return Prepare(start, folder, settings);
    }

    /// <summary>The shell command that runs a program or a script as git would start it.</summary>
    public static string ShellCommand(string file)
    {
        string program = ShellWord(HostPaths.Slashed(file));
        if (!OperatingSystem.IsWindows())
        {
            return program;
        }

        const int LongestFirstLine = 259;
        Span<char> start = stackalloc char[LongestFirstLine];
        using var script = new StreamReader(file);
        string? interpreter = GitForWindowsLayout.Interpreter(start[..script.ReadBlock(start)]);
        return interpreter is null ? program : $"{ShellWord(interpreter)} {program}";
    }

    /// <summary>The text as one word of a shell command.</summary>
    public static string ShellWord(string text) => $"'{text.Replace("'", @"'\''", StringComparison.Ordinal)}'";

    /// <summary>
    /// Appends to a value of <see cref="SettingsVariable"/>, as <c>'key=value'</c> words that every git reads.
    /// </summary>
    public static string WithSettings(string? inherited, IEnumerable<string> settings) =>
        string.Join(' ', settings.Select(ShellWord).Prepend(inherited)).TrimStart();

    /// <summary>
    /// The command line for Git for Windows' sh, which expands wildcards and braces in any word that is not quoted.
    /// </summary>
    public static string MsysCommandLine(IEnumerable<string> words)
    {
        var escaped = words.Select(word =>
            word.Replace(@"\", @"\\", StringComparison.Ordinal).Replace("\"", "\\\"", StringComparison.Ordinal));
        return string.Join(' ', escaped.Select(word => $"\"{word}\""));
    }

    private static string? FindExecPath()
    {
        string? folder = Environment.GetEnvironmentVariable(ExecPathVariable);
        if (string.IsNullOrEmpty(folder) && Find("git") is { } git)
        {
            folder = GitFolders.ProgramsOf(git)
                ?? ChildProcess.Run(new ProcessStartInfo(git, "--exec-path")).Output.TrimEnd('\r', '\n');
        }

        return Directory.Exists(folder) ? Path.GetFullPath(folder) : null;
    }

    private static ProcessStartInfo WindowsShell(string command, string[] words)
    {
        string? root = GitFolders.Installation();
        string shell = (root is null ? null : Executable(Path.Join(root, "usr", "bin", "sh")))
            ?? Find("sh")
            ?? throw CheckoutException.Fatal(
                $"running '{GitPath.From(command)}' needs the sh of Git for Windows; install that.");
        var start = new ProcessStartInfo(shell, MsysCommandLine(words));
        if (root is not null)
        {
            GitForWindowsLayout.SetVariables(start, root);
        }

        return start;
    }

    private static ProcessStartInfo Prepare(ProcessStartInfo start, string folder, IReadOnlyList<string> settings)
    {
        start.WorkingDirectory = folder;
        foreach (string name in Host.IsOurs ? Host.PlaceVariables : [.. Host.PlaceVariables, .. Host.ViewVariables])
        {
            start.Environment.Remove(name);
        }

        if (settings.Count > 0)
        {
            start.Environment[SettingsVariable] = WithSettings(
                Environment.GetEnvironmentVariable(SettingsVariable), settings);
        }

        return start;
    }

    private sealed record FoundGit(string? SearchPath, string? Program);
}
