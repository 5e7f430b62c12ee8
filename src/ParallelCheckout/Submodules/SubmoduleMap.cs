using ParallelCheckout.FileSystem;
using ParallelCheckout.Patterns;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Submodules;

/// <summary>One section of a .gitmodules file.</summary>
internal sealed record Submodule(
    string Name, GitPath Path, string? Url, string? Branch, bool IsShallow, string? UpdateMode);

/// <summary>
/// What a .gitmodules file says, and where the submodules' repositories are kept (gitsubmodules(7)).
/// The file is a stranger's text: it includes nothing, names no command, and its names are checked before
/// they become paths.
/// </summary>
internal sealed class SubmoduleMap
{
    public const string FileName = ".gitmodules", StoreFolder = "modules";

    private readonly IRepository parent;
    private readonly Dictionary<GitPath, Submodule> byPath = [];

    public SubmoduleMap(IRepository parent, string text)
    {
        this.parent = parent;
        var file = new GitConfig(ConfigParser.Parse(text, FileName, ConfigScope.Local), []);
        foreach (string name in file.Subsections("submodule"))
        {
            string key = $"submodule.{name}.";
            if (file.Get(key + "path") is { } path)
            {
                string? mode = file.Get(key + "update") is ("checkout" or "merge" or "rebase" or "none") and var known
                    ? known
                    : null;
                bool isShallow = file.GetBool(key + "shallow") == true;
                byPath[GitPath.From(path)] = new Submodule(
                    name, GitPath.From(path), file.Get(key + "url"), file.Get(key + "branch"), isShallow, mode);
            }
        }
    }

    /// <summary>
    /// Whether a name stays below the modules folder on every system, and survives a line of a text file.
    /// </summary>
    public static bool IsSafeName(string name) =>
        !name.Any(c => char.IsControl(c) || c == ':')
        && name.Split('/', '\\').All(part => part.TrimEnd('.', ' ').Length > 0);

    public Submodule? At(GitPath path) => byPath.GetValueOrDefault(path);

    /// <summary>Whether the user has asked for this submodule.</summary>
    public bool IsActive(Submodule submodule) =>
        parent.Config.GetBool($"submodule.{submodule.Name}.active")
        ?? (parent.Config.GetAll("submodule.active") is [_, ..] pathspecs
            ? Pathspec.Parse(pathspecs, default, parent.Layout.WorkTree).Matches(submodule.Path)
            : parent.Config.Get($"submodule.{submodule.Name}.url") is not null);

    /// <summary>Where the submodule's repository is kept, or is to be.</summary>
    public string GitDirectory(Submodule submodule)
    {
        if (!IsSafeName(submodule.Name) || submodule.Path.ToText().Any(char.IsControl))
        {
            throw Hostile(submodule, "has a name or path that cannot be stored safely");
        }

        if (parent.Config.GetBool("extensions.submodulePathConfig") == true
            && parent.Config.Get($"submodule.{submodule.Name}.gitdir") is { } chosen)
        {
            return Path.GetFullPath(chosen, parent.Layout.Root);
        }

        // Inside another submodule's repository, its files could pass for that one's hooks.
        string modules = Path.Join(parent.Layout.GitDirectory, StoreFolder);
        string folder = Path.GetFullPath(Path.Join(modules, submodule.Name));
        for (string outer = Path.GetDirectoryName(folder)!;
            HostPaths.Below(modules, outer) is not null;
            outer = Path.GetDirectoryName(outer)!)
        {
            if (File.Exists(Path.Join(outer, RefNames.Head)))
            {
                throw Hostile(submodule, "would be stored inside the repository of another");
            }
        }

        return folder;
    }

    /// <summary>
    /// Ties a repository and a folder to each other by relative paths, so that the whole can be moved.
    /// </summary>
    public static void Connect(string gitDirectory, string folder)
    {
        ConfigFile.Set(
            WritePolicy.Default,
            Path.Join(gitDirectory, "config"),
            ("core.worktree", HostPaths.Slashed(Path.GetRelativePath(gitDirectory, folder))));
        Discovery.Link(folder, Path.GetRelativePath(folder, gitDirectory));
    }

    public static CheckoutException Hostile(Submodule submodule, string fault) =>
        CheckoutException.Fatal(
            $"the submodule '{GitPath.From(submodule.Name)}' at '{submodule.Path}' {fault}. "
            + $"Correct {FileName}, or do without the submodule.");
}
