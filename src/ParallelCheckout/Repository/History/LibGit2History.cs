using LibGit2Sharp;
using ParallelCheckout.Processes;
using ObjectId = ParallelCheckout.Objects.ObjectId;

namespace ParallelCheckout.Repository.History;

/// <summary>Revision syntax beyond names and ids, with no git started.</summary>
internal sealed class LibGit2History(IRepository opened)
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
}
