using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Transport;
using ParallelCheckout.Submodules;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands;

internal enum SubmoduleDepth
{
    /// <summary>Whole, unless .gitmodules recommends otherwise.</summary>
    Recommended,
    Shallow,
}

/// <summary>Downloads and checks out the submodules of a new clone, and theirs, all through the clone's pool.</summary>
internal static class SubmoduleClone
{
    private const int DeepestNesting = 32;

    /// <summary>Adds what is written to <paramref name="report"/>.</summary>
    public static CheckoutReport Run(Workspace parent, SubmoduleDepth depth, CheckoutReport report, int level = 1)
    {
        var entries = parent.ReadIndex().Entries;
        var map = SubmoduleFolders.Map(parent, entries);
        foreach (var entry in entries.Where(entry => entry.Mode == EntryMode.Submodule && !entry.IsSkipped))
        {
            var submodule = map.At(entry.Path)
                ?? throw CheckoutException.Fatal(
                    $"{SubmoduleMap.FileName} does not name the submodule at '{entry.Path}'.");
            string gitDirectory = level <= DeepestNesting
                ? map.GitDirectory(submodule)
                : throw SubmoduleMap.Hostile(submodule, $"is nested more than {DeepestNesting} deep");
            string url = Register(parent.Repository, map, submodule, gitDirectory);
            if (!submodule.IsUpdated)
            {
                continue;
            }

            TransportOption[] options = depth == SubmoduleDepth.Shallow || submodule.IsShallow
                ? [new("--depth", "1")]
                : [];
            parent.Invocation.Feedback.Note($"Cloning the submodule '{submodule.Path}'");
            string folder = Download(
                parent,
                submodule,
                new CloneSource(url, [.. options, new("--no-single-branch")]) { IsUntrusted = true },
                gitDirectory);
            var invocation = parent.Invocation with { Directory = folder, RecursesIntoSubmodules = false };
            using var workspace =
                new Workspace(invocation, Repositories.Reopen(folder, invocation), parent.Pool) { IsNewClone = true };
            if (!workspace.Objects.Contains(entry.Id))
            {
                // No branch of a shallow download need reach the recorded commit.
                string remote = workspace.Repository.Config.Subsections("remote")[^1];
                Downloads.Fetch(workspace.Repository, options, [remote, entry.Id.ToString()], "fetch", invocation);
                workspace.Objects.Rescan();
            }

            var inner = Switch.Run(workspace, new SwitchRequest { Target = entry.Id.ToString() });
            report.Include(submodule.Path, Run(workspace, depth, inner, level + 1));
        }

        return report;
    }

    /// <summary>
    /// Notes the submodule in the superproject's settings as <c>git submodule init</c> does, and returns its URL.
    /// </summary>
    private static string Register(IRepository parent, SubmoduleMap map, Submodule submodule, string gitDirectory)
    {
        string key = $"submodule.{submodule.Name}.";
        string? url = parent.Config.Get(key + "url")
            ?? (submodule.Url is null ? null : Urls.Resolve(submodule.Url, ParentUrl(parent)));
        if (url is null or "" or ['-', ..] || Uri.UnescapeDataString(url).Any(char.IsControl))
        {
            throw SubmoduleMap.Hostile(submodule, "has no URL that is safe to use");
        }

        if (!map.IsActive(submodule))
        {
            parent.SetConfig(key + "active", "true");
        }

        parent.SetConfig(key + "url", url);
        if (!submodule.IsUpdated)
        {
            parent.SetConfig(key + "update", "none");
        }

        if (parent.Config.GetBool("extensions.submodulePathConfig") == true)
        {
            parent.SetConfig(key + "gitdir", HostPaths.Slashed(Path.GetRelativePath(parent.Layout.Root, gitDirectory)));
        }

        return url;
    }

    /// <summary>A new clone has one remote of its own.</summary>
    private static string ParentUrl(IRepository parent) => parent.Config.Entries
        .Last(entry => entry.Scope == ConfigScope.Local && entry.Key.Split('.') is ["remote", .., "url"]).Value;

    /// <summary>
    /// The repository gets its place only when it is whole, so an interruption leaves nothing that looks like one.
    /// </summary>
    private static string Download(Workspace parent, Submodule submodule, CloneSource source, string gitDirectory)
    {
        if (Path.Exists(gitDirectory)
            || parent.WorkTree.Stat(submodule.Path).Kind != FileKind.Folder
            || parent.WorkTree.List(submodule.Path).Count > 0)
        {
            throw SubmoduleMap.Hostile(submodule, "would take the place of something else");
        }

        using var scratch = new NewFolder(Path.Join(parent.Repository.Layout.GitDirectory, "pcheckout-download"));
        Downloads.Clone(source, scratch.Path, parent.Invocation);
        Directory.CreateDirectory(Path.GetDirectoryName(gitDirectory)!);
        OwnFiles.MoveFolder(Path.Join(scratch.Path, Discovery.DotGit), gitDirectory);
        string folder = SubmoduleFolders.Folder(parent, submodule.Path);
        SubmoduleMap.Connect(gitDirectory, folder);
        return folder;
    }
}
