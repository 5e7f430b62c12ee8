using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Patterns;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Repository.Config;

/// <summary>Gathers the settings of every scope in git's order, following includes.</summary>
internal sealed class ConfigLoader
{
    private const int MaxIncludeDepth = 10;

    private readonly List<ConfigEntry> entries = [];
    private readonly ConfigSite? site;
    private readonly IReadOnlyList<string> remoteUrls;
    private bool asksForRemotes;

    private ConfigLoader(IReadOnlyList<string> settings, ConfigSite? site, IReadOnlyList<string> remoteUrls)
    {
        this.site = site;
        this.remoteUrls = remoteUrls;
        if (!GitConfig.IsVariableOn("GIT_CONFIG_NOSYSTEM"))
        {
            AddFile(
                Environment.GetEnvironmentVariable("GIT_CONFIG_SYSTEM") ?? GitFolders.SystemFile("gitconfig"),
                ConfigScope.System);
        }

        if (Environment.GetEnvironmentVariable("GIT_CONFIG_GLOBAL") is { } global)
        {
            AddFile(global, ConfigScope.Global);
        }
        else
        {
            AddFile(GitFolders.UserFile("config"), ConfigScope.Global);
            AddFile(GitFolders.Home() is { } home ? Path.Join(home, ".gitconfig") : null, ConfigScope.Global);
        }

        if (site is not null)
        {
            Add(site.Format.Shared, ConfigSite.File(site.Layout, ConfigScope.Local), 0);
            Add(site.Format.Own, ConfigSite.File(site.Layout, ConfigScope.Worktree), 0);
        }

        Add(CommandSettings.All(settings), null, 0);
    }

    /// <summary>With no site, the settings that no repository can influence.</summary>
    public static GitConfig Load(IReadOnlyList<string> settings, ConfigSite? site = null)
    {
        var loader = new ConfigLoader(settings, site, []);
        var config = new GitConfig(loader.entries, settings);
        if (!loader.asksForRemotes)
        {
            return config;
        }

        // The condition may come before the remote that meets it.
        var urls = config.Subsections("remote").SelectMany(remote => config.GetAll($"remote.{remote}.url")).ToList();
        return new GitConfig(new ConfigLoader(settings, site, urls).entries, settings);
    }

    private static bool Matches(string pattern, string text, GlobOptions options = GlobOptions.PathName) =>
        Glob.IsMatch(Encoding.UTF8.GetBytes(pattern), Encoding.UTF8.GetBytes(text), options);

    private static string WithFolderContent(string pattern) => pattern.EndsWith('/') ? pattern + "**" : pattern;

    private static bool MatchesFolder(string pattern, string? folder, string? includingFile, GlobOptions options)
    {
        if (folder is null)
        {
            return false;
        }

        // The folder is free of symlinks, so the start of the pattern has to be.
        string? start = pattern.StartsWith("~/", StringComparison.Ordinal) ? GitFolders.Home()
            : pattern.StartsWith("./", StringComparison.Ordinal) && includingFile is not null
                ? Path.GetDirectoryName(HostPaths.Real(includingFile))
            : null;
        string glob = start is not null
            ? string.Concat(HostPaths.Slashed(HostPaths.Real(start)).Select(Literal)) + pattern[1..]
            : Path.IsPathRooted(pattern) ? pattern
            : "**/" + pattern;
        return Matches(WithFolderContent(glob), HostPaths.Slashed(folder), options);

        static string Literal(char c) => c is '*' or '?' or '[' or '\\' ? $"\\{c}" : c.ToString();
    }

    private void AddFile(string? file, ConfigScope scope, int depth = 0)
    {
        if (file is not null)
        {
            Add(ConfigParser.Read(file, scope), file, depth);
        }
    }

    private void Add(List<ConfigEntry> found, string? file, int depth)
    {
        const string Conditional = "includeif.";
        const string Name = ".path";
        foreach (var entry in found)
        {
            entries.Add(entry);
            string key = entry.Key;
            bool isConditional = key.Length > Conditional.Length + Name.Length
                && key.StartsWith(Conditional, StringComparison.Ordinal)
                && key.EndsWith(Name, StringComparison.Ordinal);
            if (key == "include.path" || (isConditional && Holds(key[Conditional.Length..^Name.Length], file)))
            {
                Include(entry, file, depth + 1);
            }
        }
    }

    private void Include(ConfigEntry entry, string? includingFile, int depth)
    {
        string path = GitFolders.Expand(entry.Value);
        if (includingFile is null && !Path.IsPathRooted(path))
        {
            throw CheckoutException.Fatal($"{entry.Key} on the command line needs an absolute path.");
        }

        if (depth > MaxIncludeDepth)
        {
            throw CheckoutException.Fatal(
                $"'{includingFile}' nests includes more than {MaxIncludeDepth} deep; "
                + "look for a file that includes itself.");
        }

        AddFile(Path.Combine(Path.GetDirectoryName(includingFile) ?? "", path), entry.Scope, depth);
    }

    private bool Holds(string condition, string? file)
    {
        const GlobOptions AnyCase = GlobOptions.PathName | GlobOptions.IgnoreCase;
        switch (condition.Split(':', 2))
        {
            case [("gitdir" or "gitdir/i" or "worktree" or "worktree/i") and var kind, var pattern]:
                string? folder = kind is "gitdir" or "gitdir/i" ? site?.Layout.GitDirectory : site?.Layout.WorkTree;
                return MatchesFolder(pattern, folder, file, kind.Contains('/') ? AnyCase : GlobOptions.PathName);
            case ["onbranch", var pattern]:
                return site?.HeadTarget() is not (null or RefNames.Head) and var branch
                    && Matches(WithFolderContent(pattern), RefNames.Short(branch));
            case ["hasconfig", var rest] when rest.Split(':', 2) is ["remote.*.url", var pattern]:
                asksForRemotes = true;
                return remoteUrls.Any(url => Matches(pattern, url));
            default:
                return false;
        }
    }
}

/// <summary>The repository that settings are gathered for.</summary>
internal sealed record ConfigSite(RepositoryLayout Layout, RepositoryFormat Format, Func<string> HeadTarget)
{
    public static string File(RepositoryLayout layout, ConfigScope scope) =>
        scope == ConfigScope.Worktree
            ? Path.Join(layout.GitDirectory, "config.worktree")
            : Path.Join(layout.CommonDirectory, "config");
}
