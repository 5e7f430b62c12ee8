using ParallelCheckout.FileSystem;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Transport;

namespace ParallelCheckout.Submodules;

/// <summary>What a superproject's own settings say of its submodules, which outranks .gitmodules.</summary>
internal static class SubmoduleSettings
{
    /// <summary>Notes the submodule in the settings, as <c>git submodule init</c> does.</summary>
    /// <returns>Its URL without a password, if that is new to them.</returns>
    public static string? Register(IRepository parent, SubmoduleMap map, Submodule submodule)
    {
        string gitDirectory = map.GitDirectory(submodule);
        string url = Url(parent, submodule);
        if (!map.IsActive(submodule))
        {
            parent.SetConfig(Key(submodule, "active"), "true");
        }

        bool isNew = parent.Config.Get(Key(submodule, "url")) is null;
        SetIfAbsent("url", url);
        SetIfAbsent("update", submodule.UpdateMode);
        if (parent.Config.GetBool("extensions.submodulePathConfig") == true)
        {
            SetIfAbsent("gitdir", HostPaths.Slashed(Path.GetRelativePath(parent.Layout.Root, gitDirectory)));
        }

        return isNew ? Urls.Anonymous(url) : null;

        void SetIfAbsent(string name, string? value)
        {
            if (value is not null && parent.Config.Get(Key(submodule, name)) is null)
            {
                parent.SetConfig(Key(submodule, name), value);
            }
        }
    }

    public static string Url(IRepository parent, Submodule submodule)
    {
        string? url = parent.Config.Get(Key(submodule, "url")) ?? Resolved(parent, submodule);
        return url is null or "" or ['-', ..] || Uri.UnescapeDataString(url).Any(char.IsControl)
            ? throw SubmoduleMap.Hostile(submodule, "has no URL that is safe to use")
            : url;
    }

    /// <summary>"checkout", "merge", "rebase", "none", or a command after "!".</summary>
    public static string UpdateMode(IRepository parent, Submodule submodule) =>
        (parent.Config.Get(Key(submodule, "update")) ?? submodule.UpdateMode ?? "checkout") switch
        {
            ("checkout" or "merge" or "rebase" or "none" or ['!', ..]) and var mode => mode,
            var other => throw CheckoutException.Fatal(
                $"Invalid update mode '{other}' configured for submodule path '{submodule.Path}'. "
                + $"Set {Key(submodule, "update")} to checkout, merge, rebase or none."),
        };

    /// <summary>The branch of its remote that a submodule follows. "." stands for the superproject's own.</summary>
    public static string Branch(IRepository parent, Submodule submodule) =>
        (parent.Config.Get(Key(submodule, "branch")) ?? submodule.Branch ?? RefNames.Head) switch
        {
            "." => RefNames.Short(parent.ReadHead().Branch ?? throw CheckoutException.Fatal(
                "it is to follow the superproject's branch, but that is on none. Switch to one first.")),
            var named => named,
        };

    /// <summary>The remote of a submodule's own repository that has its URL, or else the default one.</summary>
    public static string Remote(IRepository parent, Submodule submodule, IRepository own) =>
        own.Config.Subsections("remote")
            .Find(name => own.Config.GetAll($"remote.{name}.url").Contains(Resolved(parent, submodule)))
        ?? Tracking.DefaultRemote(own);

    /// <summary>The URL in .gitmodules, which may count from the superproject's.</summary>
    private static string? Resolved(IRepository parent, Submodule submodule) => submodule.Url is null
        ? null
        : Urls.Resolve(
            submodule.Url,
            parent.Config.Get($"remote.{Tracking.DefaultRemote(parent)}.url") ?? HostPaths.Slashed(parent.Layout.Root));

    private static string Key(Submodule submodule, string name) => $"submodule.{submodule.Name}.{name}";
}
