using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Repository;

/// <summary>
/// What a repository's own configuration files say about how it is stored. Includes have no say in that.
/// </summary>
internal sealed class RepositoryFormat
{
    public RepositoryFormat(RepositoryLayout layout)
    {
        string file = ConfigSite.File(layout, ConfigScope.Local);
        Shared = ConfigParser.Read(file, ConfigScope.Local);
        var config = new GitConfig(Shared, []);
        long version = config.GetInt("core.repositoryFormatVersion") ?? 0;
        if (version > 1)
        {
            throw Unknown(file, $"format version {version}");
        }

        static bool IsUnknown(ConfigEntry entry) =>
            entry.Key.Split('.', 2) is ["extensions", var name] && Array.IndexOf(KnownExtensions, name) < 0;
        if (version == 1 && Shared.Find(IsUnknown) is { } extension)
        {
            throw Unknown(file, extension.Key);
        }

        Objects = config.Get("extensions.objectFormat") switch
        {
            null or "sha1" => ObjectFormat.Sha1,
            "sha256" => ObjectFormat.Sha256,
            var other => throw Unknown(file, $"extensions.objectformat = {other}"),
        };
        HasPlainRefs = config.Get("extensions.refStorage") is null or "files";
        bool isSplit = config.GetBool("extensions.worktreeConfig") == true;
        Own = isSplit ? ConfigParser.Read(ConfigSite.File(layout, ConfigScope.Worktree), ConfigScope.Worktree) : [];

        // Unless each work tree has a file of its own, these two describe the main one alone.
        if (isSplit || layout.GitDirectory == layout.CommonDirectory)
        {
            var both = new GitConfig([.. Shared, .. Own], []);
            IsBare = both.GetBool("core.bare");
            WorkTree = both.Get("core.worktree");
        }
    }

    public static string[] KnownExtensions =>
        [
            "noop", "noop-v1", "objectformat", "partialclone", "preciousobjects", "refstorage", "relativeworktrees",
            "submodulepathconfig", "worktreeconfig"
        ];

    /// <summary>The content of the file that all work trees share.</summary>
    public List<ConfigEntry> Shared { get; }

    /// <summary>The content of this work tree's file.</summary>
    public List<ConfigEntry> Own { get; }

    public ObjectFormat Objects { get; }

    /// <summary>Whether refs are loose files and packed-refs in the git directory.</summary>
    public bool HasPlainRefs { get; }

    public bool? IsBare { get; }

    public string? WorkTree { get; }

    private static CheckoutException Unknown(string file, string what) =>
        CheckoutException.Unsupported(
            $"'{file}' asks for {GitPath.From(what)}, which pcheckout does not support; use git in this repository.");
}
