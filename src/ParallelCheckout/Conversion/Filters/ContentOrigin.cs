using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Conversion.Filters;

/// <summary>Where the files of a checkout come from, which a filter process is told.</summary>
/// <param name="Revision">As the user named it, or null.</param>
/// <param name="Treeish">Its commit, or else its tree.</param>
internal sealed record ContentOrigin(string? Revision, ObjectId Treeish)
{
    /// <summary>The lines for a request. Only here is the name looked up, which most checkouts never need.</summary>
    public string[] Describe(IRepository repository)
    {
        string? name = Revision is not null && RefNames.IsValid(Revision) ? repository.FindRef(Revision)?.Name : null;
        return name is null or RefNames.Head ? [$"treeish={Treeish}"] : [$"ref={name}", $"treeish={Treeish}"];
    }
}
