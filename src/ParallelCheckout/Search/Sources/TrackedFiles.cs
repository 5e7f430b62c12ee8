using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;

namespace ParallelCheckout.Search.Sources;

/// <summary>Lists, in git's order, the regular files of an index or a revision that a pathspec selects.</summary>
internal sealed class TrackedFiles(Pathspec pathspec, SearchScope scope)
{
    public IEnumerable<SearchTarget> InIndex(SearchedRepository repository)
    {
        var place = new SearchPlace(repository);
        var entries = repository.Entries;
        var config = repository.Workspace.Repository.Config;

        // In a sparse checkout git forgets the mark of a file that turns out to be there.
        bool trustsMarks = config.GetBool("core.sparseCheckout") != true
            || config.GetBool("sparse.expectFilesOutsideOfPatterns") == true;
        for (int i = 0; i < entries.Length; i++)
        {
            var entry = entries[i];
            bool isLaterStage =
                entry.Stage > 1 && i > 0 && entries[i - 1].Path == entry.Path && entries[i - 1].Mode.IsFile();
            var skipped = scope.Cached || repository.Skipped.Count == 0
                ? default
                : repository.Skipped.GetValueOrDefault(entry.Path);
            if (isLaterStage || (entry.IsSkipped && trustsMarks && !scope.Cached && !skipped.Mode.IsFile()))
            {
                continue;
            }

            if (entry.Mode.IsFile() && pathspec.Matches(place.FullPath(entry.Path)))
            {
                if (skipped.Mode.IsFile())
                {
                    yield return new SearchTarget(place, entry.Path, skipped.Id);
                }
                else if (!scope.Cached && (entry.IsSkipped || !entry.Has(EntryMarks.AssumeUnchanged)))
                {
                    yield return new SearchTarget(place, entry.Path) { StagedLength = entry.Stat.Size };
                }
                else if (entry.Stage == 0 && !entry.Has(EntryMarks.IntentToAdd))
                {
                    yield return new SearchTarget(place, entry.Path, entry.Id);
                }
            }
            else if (entry.Mode == EntryMode.Submodule && (i == 0 || entries[i - 1].Path != entry.Path)
                && Enter(place, entry.Path) is { } submodule && (scope.Cached || submodule.HasFiles))
            {
                foreach (var target in InIndex(submodule))
                {
                    yield return target;
                }
            }
        }
    }

    public IEnumerable<SearchTarget> InRevision(SearchedRepository repository, string revision, ObjectId id)
    {
        var workspace = repository.Workspace;
        var type = workspace.Reader.PeelTags(ref id);
        id = type == ObjectType.Commit ? workspace.Reader.PeelToTree(id) : id;
        if (type == ObjectType.Blob)
        {
            yield return new SearchTarget(
                new SearchPlace(repository, PlaceKind.Blob, revision),
                PathIn(revision, workspace.Repository.Layout.Prefix),
                id);
            yield break;
        }

        var place = new SearchPlace(repository, type == ObjectType.Commit ? PlaceKind.Whole : PlaceKind.Tree, revision);
        foreach (var file in workspace.ListTree(id))
        {
            if (file.New.Mode.IsFile() && pathspec.Matches(place.FullPath(file.Path)))
            {
                yield return new SearchTarget(place, file.Path, file.New.Id);
            }
            else if (file.New.Mode == EntryMode.Submodule && Enter(place, file.Path, id) is { } submodule)
            {
                foreach (var target in InRevision(submodule, revision, file.New.Id))
                {
                    yield return target;
                }
            }
        }
    }

    /// <summary>
    /// The path in "HEAD:a/b" or ":2:./b", whose attributes apply to the blob; the root if there is none.
    /// </summary>
    private static GitPath PathIn(string revision, GitPath startFolder)
    {
        string path = revision is [':', >= '0' and <= '3', ':', .. var staged] ? staged
            : revision.Contains(':') ? revision[(revision.IndexOf(':') + 1)..]
            : "";
        var start = path.Split('/', 2) is ["." or "..", _] ? startFolder : default;
        return new GitPath(PathspecParser.Resolve(start, path, revision).Text);
    }

    private SearchedRepository? Enter(SearchPlace place, GitPath path, ObjectId tree = default) =>
        scope.Submodules == true && pathspec.MayMatchInside(place.FullPath(path))
            ? place.Repository.Submodule(path, tree)
            : null;
}
