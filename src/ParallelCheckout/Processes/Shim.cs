using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Processes;

/// <summary>
/// pcheckout under the name "git". On Unix that is a link. On Windows it is a copy of the program, since only a real
/// .exe is found by CreateProcess and by Git Bash alike, and a list beside it tells it from git.
/// </summary>
internal static class Shim
{
    private const string ProgramName = "pcheckout";
    private const string ListName = "git.pcheckout-shim";
    private const string ListHeader = "pcheckout shim 1";

    public static string FileName => OperatingSystem.IsWindows() ? "git.exe" : "git";

    /// <summary>Whether the program is all in its one file, and is not started by .NET's launcher.</summary>
    public static bool IsNativeBuild => AppContext.GetData("APP_CONTEXT_DEPS_FILES") is null;

    /// <summary>
    /// libgit2 for the native program on Windows. It is beside the program, but 'dotnet tool install' takes the program
    /// alone out of the package, which it keeps below.
    /// </summary>
    public static string? FindLibGit2()
    {
        const string Pattern = "git2-*.dll";
        string own = AppContext.BaseDirectory, store = Path.Join(own, ".store", ProgramName);
        return !OperatingSystem.IsWindows() || !IsNativeBuild
            ? null
            : (Directory.Exists(store)
                ? Directory.GetFiles(store, Pattern, SearchOption.AllDirectories)
                : Directory.GetFiles(own, Pattern)).MaxBy(File.GetCreationTimeUtc);
    }

    /// <summary>Whether the program of this path is pcheckout, be it this installation or another.</summary>
    public static bool Is(string program)
    {
        string real = HostPaths.Real(program);
        return HostPaths.Same(real, Environment.ProcessPath ?? "")
            || (OperatingSystem.IsWindows() ? File.Exists(ListBeside(program)) : Path.GetFileName(real) == ProgramName);
    }

    /// <summary>Whether a shim starts the pcheckout that is running now.</summary>
    public static bool IsCurrent(string shim) => OperatingSystem.IsWindows()
        ? File.ReadAllBytes(shim).AsSpan().SequenceEqual(CopyFor(Path.GetDirectoryName(shim)!))
        : HostPaths.Same(HostPaths.Real(shim), HostPaths.Real(OwnProgram()));

    /// <summary>Makes the shim, or renews it, and returns its path.</summary>
    public static string Create(string folder)
    {
        string shim = Path.Join(folder, FileName);
        if (Path.Exists(shim) && !WasMade(shim))
        {
            throw CheckoutException.Refused($"'{shim}' exists and is not pcheckout's. Choose another folder.");
        }

        Directory.CreateDirectory(folder);
        if (OperatingSystem.IsWindows())
        {
            Copy(shim, folder);
        }
        else
        {
            // In one step, as other programs may be starting git.
            string draft = $"{shim}.{Path.GetRandomFileName()}";
            File.CreateSymbolicLink(draft, LastingPath(OwnProgram()));
            OwnFiles.Replace(draft, shim);
        }

        return shim;
    }

    /// <summary>Only the user's start-up file comes after Git Bash's own changes to PATH.</summary>
    public static string GitBashAdvice(string folder) =>
        "Git Bash puts git's own folder first, so for it add this line to ~/.bashrc:\n"
        + $"  export PATH=\"$(cygpath {Programs.ShellWord(folder)}):$PATH\"";

    /// <summary>Removes what <see cref="Create"/> put in the folder, and returns the path that the shim had.</summary>
    public static string Remove(string folder)
    {
        string shim = Path.Join(folder, FileName);
        if (!WasMade(shim))
        {
            throw CheckoutException.Refused(
                $"'{shim}' is not pcheckout's shim. 'pcheckout doctor' shows those on PATH.");
        }

        File.Delete(shim);
        if (OperatingSystem.IsWindows())
        {
            Libraries(shim).ForEach(library => File.Delete(Path.Join(folder, library)));
            File.Delete(ListBeside(shim));
        }

        return shim;
    }

    // A link that leads nowhere counts too: its pcheckout has been moved or uninstalled.
    private static bool WasMade(string shim) => OperatingSystem.IsWindows()
        ? File.Exists(ListBeside(shim))
        : Path.GetFileName(new FileInfo(shim).LinkTarget) == ProgramName;

    private static string ListBeside(string shim) => Path.Join(Path.GetDirectoryName(shim), ListName);

    /// <summary>The files that were copied along with the shim.</summary>
    private static List<string> Libraries(string shim) => File.Exists(ListBeside(shim))
        ? [.. File.ReadLines(ListBeside(shim)).Skip(1).Select(line => Path.GetFileName(line))]
        : [];

    private static void Copy(string shim, string folder)
    {
        byte[] program = CopyFor(folder);
        string? library = FindLibGit2(), name = Path.GetFileName(library);
        string[] missing = name is null || File.Exists(Path.Join(folder, name)) ? [] : [name];

        // The list comes first, so that the copy is never taken for git.
        File.WriteAllLines(ListBeside(shim), [ListHeader, .. Libraries(shim).Union(missing)]);
        Array.ForEach(missing, copy => File.Copy(library!, Path.Join(folder, copy)));
        File.WriteAllBytes(shim, program);
    }

    private static byte[] CopyFor(string folder) => IsNativeBuild
        ? File.ReadAllBytes(OwnProgram())
        : Launcher.CopyFor(folder, OwnProgram(), Path.Join(AppContext.BaseDirectory, $"{ProgramName}.dll"));

    /// <summary>Under 'dotnet pcheckout.dll', and in another program's process, it is not the one that runs.</summary>
    private static string OwnProgram() =>
        Programs.Executable(Path.Join(AppContext.BaseDirectory, ProgramName))
        ?? (Path.GetFileNameWithoutExtension(Environment.ProcessPath) is ProgramName or "git"
            ? Environment.ProcessPath
            : null)
        ?? throw CheckoutException.Fatal(
            $"There is no program '{ProgramName}' to make a shim of. Install pcheckout first.");

    /// <summary>An upgrade may move the program, and then renews only the link to it that is on PATH.</summary>
    private static string LastingPath(string program) =>
        Programs.Find(ProgramName) is { } listed && HostPaths.Real(listed) == HostPaths.Real(program)
            ? listed
            : program;
}
