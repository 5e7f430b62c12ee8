using System.Text;
using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;
using ParallelCheckout.Repository;
using ParallelCheckout.Submodules;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Cloning;

/// <summary>A submodule that is to be brought to a commit.</summary>
internal sealed record SubmoduleJob(Workspace Parent, Submodule Submodule, GitPath PathFromTop, ObjectId Commit)
{
    /// <inheritdoc cref="SubmoduleSettings.UpdateMode"/>
    public required string Mode { get; init; }

    /// <summary>Null when its repository is there already.</summary>
    public string? Url { get; init; }

    /// <summary>With <see cref="Url"/>: where its repository is to be.</summary>
    public string GitDirectory { get; init; } = "";

    public string Folder => SubmoduleFolders.Folder(Parent, Submodule.Path);

    public Workspace Open(Invocation invocation)
    {
        using var found = SubmoduleFolders.TryOpen(Parent, Submodule.Path)
            ?? throw CheckoutException.Fatal($"'{PathFromTop}/.git' leads to no repository. Remove it, and try again.");
        return new Workspace(invocation with { Directory = Folder }, found.Repository, Parent.Pool);
    }
}

/// <summary>Picks the submodules of one repository that an update is for, and readies a folder for each.</summary>
/// <param name="prefix">Where the repository is in the top one.</param>
/// <param name="shown">Spells a path of the top one for the user.</param>
internal sealed class SubmoduleChoice(
    Workspace parent, GitPath prefix, SubmoduleRequest request, Func<GitPath, GitPath> shown)
{
    private Feedback Feedback => parent.Invocation.Feedback;

    public List<SubmoduleJob> Choose()
    {
        var entries = parent.ReadIndex().Entries;
        var links = Matching(entries);
        if (links.Count == 0)
        {
            return [];
        }

        // As in git, a .gitmodules that is being edited counts.
        var map = AttributeFiles.ReadFile(parent.WorkTree, GitPath.From(SubmoduleMap.FileName)) is { } text
            ? new SubmoduleMap(parent.Repository, Encoding.UTF8.GetString(text))
            : SubmoduleFolders.Map(parent, entries);
        if (request.Initializes)
        {
            Register(links, map);
        }

        return [.. links.Select(link => JobFor(link, map)).OfType<SubmoduleJob>()];
    }

    private List<IndexEntry> Matching(IndexEntry[] entries)
    {
        var layout = parent.Repository.Layout;
        var pathspec = Pathspec.Parse(request.Pathspecs, layout.Prefix, layout.WorkTree);
        bool[] hits = new bool[request.Pathspecs.Count];
        var links = entries
            .Where(entry => pathspec.IsEmpty || pathspec.Matches(entry.Path, hits, entry.Mode))
            .Where(entry => entry.Mode == EntryMode.Submodule && !entry.IsSkipped)
            .DistinctBy(entry => entry.Path)
            .ToList();
        return Array.IndexOf(hits, false) is >= 0 and int missed
            ? throw CheckoutException.Refused($"Nothing in the index matches '{request.Pathspecs[missed]}'.")
            : links;
    }

    private void Register(List<IndexEntry> links, SubmoduleMap map)
    {
        bool takesOnlyActive = request.Pathspecs.Count == 0
            && parent.Repository.Config.Get("submodule.active") is not null;
        foreach (var link in links)
        {
            var submodule = map.At(link.Path);
            if (takesOnlyActive && (submodule is null || !map.IsActive(submodule)))
            {
                continue;
            }

            if (submodule is null)
            {
                throw CheckoutException.Fatal(
                    $"{SubmoduleMap.FileName} does not name the submodule at '{FromTop(link)}'.");
            }

            if (SubmoduleSettings.Register(parent.Repository, map, submodule) is { } url)
            {
                Feedback.Note($"Submodule '{submodule.Name}' ({url}) registered for path '{shown(FromTop(link))}'");
            }
        }
    }

    private SubmoduleJob? JobFor(IndexEntry link, SubmoduleMap map)
    {
        var submodule = map.At(link.Path);
        if (submodule is null || !map.IsActive(submodule))
        {
            if (request.Pathspecs.Count > 0)
            {
                Feedback.Warn($"the submodule '{FromTop(link)}' is not initialized; add --init.");
            }

            return null;
        }

        string mode = request.Mode ?? SubmoduleSettings.UpdateMode(parent.Repository, submodule);
        if (link.Stage != 0 || mode == "none")
        {
            Feedback.Note($"Skipping {(link.Stage != 0 ? "unmerged " : "")}submodule '{shown(FromTop(link))}'");
            return null;
        }

        var job = new SubmoduleJob(parent, submodule, FromTop(link), link.Id) { Mode = mode };
        if (SubmoduleFolders.HasDotGit(parent, link.Path))
        {
            return job;
        }

        string gitDirectory = map.GitDirectory(submodule);
        ProvideFolder(submodule);
        if (Repositories.TryOpenAt(gitDirectory, parent.Invocation) is { } stored)
        {
            return SubmoduleFolders.TryReconnect(parent, link.Path, stored) ? job : null;
        }

        return parent.WorkTree.List(link.Path).Count == 0
            ? job with { Url = SubmoduleSettings.Url(parent.Repository, submodule), GitDirectory = gitDirectory }
            : throw CheckoutException.Refused(
                $"the folder of the submodule '{FromTop(link)}' is not empty. Move its files away, and try again.");
    }

    /// <summary>Through no link, as a repository could point one anywhere.</summary>
    private void ProvideFolder(Submodule submodule)
    {
        foreach (var folder in submodule.Path.Folders().Prepend(submodule.Path).Reverse())
        {
            var found = parent.WorkTree.Stat(folder).Kind;
            if (found == FileKind.Missing)
            {
                NewFolders.Create(parent.WorkTree, folder);
            }
            else if (found != FileKind.Folder)
            {
                throw SubmoduleMap.Hostile(submodule, "would take the place of something else");
            }
        }
    }

    private GitPath FromTop(in IndexEntry link) => prefix.Child(link.Path.Span);
}
