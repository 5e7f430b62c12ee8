using ParallelCheckout.FileSystem;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Repository;

/// <summary>
/// Keeps out of other people's repositories, whose settings and hooks would run their programs as this user.
/// </summary>
internal static class SafeDirectory
{
    /// <summary>
    /// Runs before any of the repository's own settings are read, and before a server that it names is contacted.
    /// </summary>
    public static Discovered Admit(Discovered found, Invocation invocation)
    {
        string folder = found.Folder ?? found.GitDirectory;
        if (IsOwn(found)
            || Allows(ConfigLoader.Load(invocation.Settings).GetAll("safe.directory"), folder, invocation.Directory))
        {
            return Discovery.Visit(found);
        }

        string doubt = found.UnvisitedServer is { } server
            ? $"leads to '{GitPath.From(server)}', which Windows would send your credentials to"
            : "belongs to another account";
        throw CheckoutException.Fatal(
            $"{GitPhrases.DubiousOwner(folder)}\nIt {doubt}. If you trust it, run:\n"
            + $"  git config --global --add safe.directory {Programs.ShellWord(Spelling(HostPaths.Slashed(folder)))}");
    }

    public static bool IsOwn(Discovered found) =>
        found.UnvisitedServer is null
        && Account.Owns(found.GitDirectory)
        && (found.Folder is not { } folder
            || (Account.Owns(folder) && Account.Owns(Path.Join(folder, Discovery.DotGit))));

    /// <summary>
    /// A bare repository can be a folder of someone's project, so the user may rule out wandering into one.
    /// </summary>
    public static void CheckBare(Discovered found, Invocation invocation)
    {
        if (found.Folder is null
            && !(HostPaths.Slashed(found.GitDirectory) + "/").Contains("/.git/", StringComparison.Ordinal)
            && ConfigLoader.Load(invocation.Settings).Get("safe.bareRepository") == "explicit")
        {
            throw CheckoutException.Fatal(
                $"'{found.GitDirectory}' is a bare repository and safe.bareRepository is explicit; "
                + "name it in GIT_DIR.");
        }
    }

    /// <summary>An empty value withdraws those before it.</summary>
    public static bool Allows(IEnumerable<string> values, string folder, string startFolder) => values
        .Reverse()
        .TakeWhile(value => value.Length > 0)
        .Select(value => value == "." ? startFolder : GitFolders.Expand(value))
        .Any(value => value == "*" || (Path.IsPathRooted(value) && (value.EndsWith("/*", StringComparison.Ordinal)
            ? HostPaths.Below(HostPaths.Real(value[..^1]), folder) is not null
            : HostPaths.Same(HostPaths.Real(value), folder))));

    /// <summary>For a share, the spelling that every version of Git for Windows accepts.</summary>
    public static string Spelling(string folder) =>
        folder.StartsWith("//", StringComparison.Ordinal) ? "%(prefix)/" + folder : folder;
}
