using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Repository;

/// <summary>Opens repositories the way git finds them.</summary>
internal static class Repositories
{
    /// <summary>The repository that the command starts in, or that GIT_DIR and its companions name.</summary>
    public static IRepository Open(Invocation invocation) =>
        TryOpen(invocation)
        ?? throw CheckoutException.Fatal(
            $"{GitPhrases.NotARepository}\nChange from '{invocation.Directory}' to one, or name one with -C.");

    public static IRepository? TryOpen(Invocation invocation)
    {
        string start = HostPaths.Real(invocation.Directory);
        string? Variable(string name) => Host.RepositoryVariable(name) is { Length: > 0 } path
            ? HostPaths.Real(Path.Combine(start, path))
            : null;

        if (Host.RepositoryVariable("GIT_REFERENCE_BACKEND") is { Length: > 0 })
        {
            throw CheckoutException.Unsupported("pcheckout cannot follow GIT_REFERENCE_BACKEND; unset it, or use git.");
        }

        string? named = Variable("GIT_DIR");
        var found = named is null
            ? Discovery.Upward(start)
            : Discovery.At(named)
                ?? throw CheckoutException.Fatal(
                    $"GIT_DIR names '{named}', which is not a git directory; correct or unset it.");
        if (found is null)
        {
            return null;
        }

        if (named is null)
        {
            SafeDirectory.CheckBare(found, invocation);
        }

        // Whoever names a repository trusts it.
        found = named is null ? SafeDirectory.Admit(found, invocation) : Discovery.Visit(found);

        var layout = Plain(found with { CommonDirectory = Variable("GIT_COMMON_DIR") ?? found.CommonDirectory });
        var format = new RepositoryFormat(layout);
        string? workTree = Variable("GIT_WORK_TREE") ?? WorkTree(layout, format, named is null ? found.Folder : start);
        var actual = layout with
        {
            ObjectsDirectory = Variable("GIT_OBJECT_DIRECTORY") ?? layout.ObjectsDirectory,
            IndexFile = Variable("GIT_INDEX_FILE") ?? layout.IndexFile,
            IsExplicit = (named ?? Variable("GIT_WORK_TREE")) is not null,
        };
        return new GitRepository(Place(actual, workTree, start, invocation), format, invocation.Settings);
    }

    /// <summary>
    /// The repository that is exactly at the folder, be that a work tree or a git directory; null if there is none.
    /// The environment has no say, as it speaks of the repository that the command started in.
    /// </summary>
    /// <param name="isExplicit">Whether its hooks and filters get GIT_DIR even where they would find it.</param>
    public static IRepository? TryOpenAt(string folder, Invocation invocation, bool isExplicit = false)
    {
        folder = HostPaths.Real(folder);
        if (!Directory.Exists(folder) || (Discovery.InWorkTree(folder) ?? Discovery.At(folder)) is not { } found)
        {
            return null;
        }

        found = SafeDirectory.Admit(found, invocation);
        var layout = Plain(found) with { IsExplicit = isExplicit };
        var format = new RepositoryFormat(layout);
        return new GitRepository(
            Place(layout, WorkTree(layout, format, found.Folder), folder, invocation), format, invocation.Settings);
    }

    /// <summary>The repository that this command has just made in the folder.</summary>
    public static IRepository Reopen(string folder, Invocation invocation)
    {
        // On some shares even that belongs to another account.
        string[] trust = Discovery.InWorkTree(folder) is { } found && SafeDirectory.IsOwn(found)
            ? []
            : [$"safe.directory={SafeDirectory.Spelling(HostPaths.Slashed(folder))}"];
        return TryOpenAt(folder, invocation with { Settings = [.. invocation.Settings, .. trust] }, isExplicit: true)
            ?? throw CheckoutException.Fatal($"'{folder}' is not a git repository.");
    }

    /// <summary>
    /// The repository with another work tree and no index, to check a first checkout that is not yet to be made.
    /// </summary>
    public static IRepository Rehearsal(IRepository repository, string workTree, string scratchFolder) =>
        new GitRepository(
            repository.Layout with
            {
                WorkTree = workTree,
                IndexFile = Path.Join(scratchFolder, ".git-index"),
                Prefix = default,
                ShellFolder = default,
                IsExplicit = true
            },
            new RepositoryFormat(repository.Layout),
            repository.Config.Settings);

    private static RepositoryLayout Plain(Discovered found) => new(
        found.GitDirectory,
        found.CommonDirectory,
        found.Folder,
        Path.Join(found.CommonDirectory, "objects"),
        Path.Join(found.GitDirectory, "index"),
        default);

    private static string? WorkTree(RepositoryLayout layout, RepositoryFormat format, string? implied) =>
        format.IsBare == true ? null
        : format.WorkTree is { } folder ? HostPaths.Real(Path.Combine(layout.GitDirectory, folder))
        : implied;

    private static RepositoryLayout Place(
        RepositoryLayout layout, string? workTree, string start, Invocation invocation)
    {
        GitPath Inside(string folder) =>
            workTree is not null && HostPaths.Below(workTree, folder) is { } path ? GitPath.From(path) : default;
        return layout with
        {
            WorkTree = workTree,
            Prefix = Inside(start),
            ShellFolder = Inside(invocation.ShellFolder is { } shell ? HostPaths.Real(shell) : start),
            IsExplicit = layout.IsExplicit
                || workTree is null
                || Path.Join(workTree, Discovery.DotGit) != layout.GitDirectory,
        };
    }
}
