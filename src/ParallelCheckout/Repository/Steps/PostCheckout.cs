using ParallelCheckout.Objects;

namespace ParallelCheckout.Repository.Steps;

/// <summary>The post-checkout hook, as githooks(5) describes it.</summary>
internal static class PostCheckout
{
    private const string Name = "post-checkout";

    public static RunHook OfBranch(IRepository repository, ObjectId from, ObjectId to) =>
        new(Name, Hex(repository, from), Hex(repository, to), "1");

    public static RunHook OfPaths(IRepository repository, ObjectId head) =>
        new(Name, Hex(repository, head), Hex(repository, head), "0");

    private static string Hex(IRepository repository, ObjectId id) => $"{(id.IsNone ? repository.Format.Zero : id)}";
}
