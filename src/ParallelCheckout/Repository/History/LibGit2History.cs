using LibGit2Sharp;
using ObjectId = ParallelCheckout.Objects.ObjectId;

namespace ParallelCheckout.Repository.History;

internal sealed class LibGit2History(RepositoryLayout layout) : IHistory
{
    public ObjectId Resolve(string revision) =>
        LibGit2.With(layout.GitDirectory, $"resolve '{GitPath.From(revision)}'", repository =>
        {
            try
            {
                return repository.Lookup(revision) is { } found ? new ObjectId(found.Id.RawId) : default;
            }
            catch (LibGit2SharpException e) when (e is not AmbiguousSpecificationException)
            {
                // Text that is no revision may still be a path.
                return default;
            }
        });

    /// <summary>libgit2 names one base where there are several; an ancestor is always the only one.</summary>
    public IReadOnlyList<ObjectId> MergeBases(ObjectId first, ObjectId second) =>
        LibGit2.With<ObjectId[]>(layout.GitDirectory, "compare two commits", repository =>
        {
            Commit Find(ObjectId id) =>
                repository.Lookup<Commit>(id.ToString())
                ?? throw CheckoutException.Fatal($"commit {id} is missing; fetch it again.");
            return repository.ObjectDatabase.FindMergeBase(Find(first), Find(second)) is { } found
                ? [new ObjectId(found.Id.RawId)]
                : [];
        });

    public bool IsHeld(ObjectId commit, ObjectId alsoBy) =>
        LibGit2.With(layout.GitDirectory, "look for a commit", repository =>
        {
            // A ref may dangle, or name a tree or a blob.
            static GitObject? Peel(GitObject? target) => target is TagAnnotation tag ? Peel(tag.Target) : target;
            var other = alsoBy.IsNone ? null : repository.Lookup(alsoBy.ToString());
            List<Commit> tips =
            [
                .. repository.Refs.Select(found => Peel(found.ResolveToDirectReference()?.Target))
                    .Append(other)
                    .OfType<Commit>()
            ];
            return !repository.Commits
                .QueryBy(new CommitFilter { IncludeReachableFrom = commit.ToString(), ExcludeReachableFrom = tips })
                .Any();
        });
}
