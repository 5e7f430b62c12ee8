using LibGit2Sharp;
using ParallelCheckout.Processes;
using ObjectId = ParallelCheckout.Objects.ObjectId;

namespace ParallelCheckout.Repository.History;

internal sealed class LibGit2History(IRepository opened) : IHistory
{
    public ObjectId Resolve(string revision) =>
        LibGit2.With(opened.Layout.GitDirectory, $"resolve '{GitPath.From(revision)}'", repository =>
        {
            try
            {
                return repository.Lookup(revision) is { } found ? new ObjectId(found.Id.RawId) : default;
            }
            catch (AmbiguousSpecificationException) when (Programs.Find("git") is not null)
            {
                // Git tells objects that start alike apart by the type that is called for.
                return new GitProgramHistory(opened).Resolve(revision);
            }
            catch (LibGit2SharpException e) when (e is not AmbiguousSpecificationException)
            {
                // Text that is no revision may still be a path.
                return default;
            }
        });

    public IReadOnlyList<ObjectId> MergeBases(ObjectId first, ObjectId second) =>
        LibGit2.With<ObjectId[]>(opened.Layout.GitDirectory, "compare two commits", repository =>
        {
            Commit Find(ObjectId id) =>
                repository.Lookup<Commit>(id.ToString())
                ?? throw CheckoutException.Fatal($"commit {id} is missing; fetch it again.");
            var bases = AllMergeBases(repository, Find(first), Find(second));
            return [.. bases.Select(commit => new ObjectId(commit.Id.RawId))];
        });

    public int CountUnheld(ObjectId commit, ObjectId alsoBy) =>
        LibGit2.With(opened.Layout.GitDirectory, "look for a commit", repository =>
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
            return repository.Commits
                .QueryBy(new CommitFilter { IncludeReachableFrom = commit.ToString(), ExcludeReachableFrom = tips })
                .Count();
        });

    public (int Ahead, int Behind) Divergence(ObjectId ours, ObjectId theirs) =>
        LibGit2.With(opened.Layout.GitDirectory, "count commits", repository =>
        {
            int Count(ObjectId from, ObjectId without) => repository.Commits.QueryBy(
                new CommitFilter { IncludeReachableFrom = $"{from}", ExcludeReachableFrom = $"{without}" }).Count();
            return (Count(ours, theirs), Count(theirs, ours));
        });

    /// <summary>LibGit2Sharp names one base. Any others are parents of commits that only one side has.</summary>
    private static List<Commit> AllMergeBases(LibGit2Sharp.Repository repository, Commit first, Commit second)
    {
        if (repository.ObjectDatabase.FindMergeBase(first, second) is not { } one)
        {
            return [];
        }

        // An ancestor is always the only one.
        if (one == first || one == second)
        {
            return [one];
        }

        HashSet<Commit> Walk(object from, object without) =>
        [
            .. repository.Commits.QueryBy(
                new CommitFilter { IncludeReachableFrom = from, ExcludeReachableFrom = without }),
        ];
        var own = Walk(first, second);
        var shared = own.SelectMany(commit => commit.Parents).Except(own).Union([one]).ToList();
        var newest = Walk(shared, shared.SelectMany(commit => commit.Parents).ToList());
        return [.. shared.Where(newest.Contains).OrderByDescending(commit => commit.Committer.When)];
    }
}
