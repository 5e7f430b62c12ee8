using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Repository.Refs;

/// <param name="Branch">The branch's full name; null when HEAD is detached.</param>
/// <param name="Commit">None when the branch has no commit yet.</param>
internal readonly record struct Head(string? Branch, ObjectId Commit)
{
    /// <summary>Whether both are on one branch, wherever that points, or detached at one commit.</summary>
    public bool IsSamePlace(Head other) => Branch is null ? this == other : Branch == other.Branch;
}

/// <summary>What follows from the refs, however they are stored.</summary>
internal static class RefQueries
{
    public static Head ReadHead(this IRepository repository) => repository.Refs.Read(RefNames.Head) switch
    {
        { Name: RefNames.Head, Id.IsNone: true } => throw CheckoutException.Fatal(
            $"HEAD in '{repository.Layout.GitDirectory}' is damaged; "
            + "'git symbolic-ref HEAD refs/heads/BRANCH' sets it again."),

        // Its ref is not found under the mangled name, so it would pass for unborn, and a reset would
        // remove every file.
        { Id.IsNone: true } lost when lost.Name.Contains('\uFFFD') => throw CheckoutException.Unsupported(
            "The name of the current branch is not UTF-8. Rename it with 'git branch -m NAME', or use git."),
        { Name: RefNames.Head } detached => new Head(null, detached.Id),
        var branch => new Head(branch.Name, branch.Id),
    };

    /// <summary>The commit of a HEAD that is to be moved, or a failure if another program has moved it.</summary>
    public static ObjectId ExpectHead(this IRefStore refs, Head expected)
    {
        var head = refs.HeadAsItIs();
        return expected.IsSamePlace(head) ? head.Commit : throw new RefMovedException(RefNames.Head);
    }

    /// <summary>HEAD with no check that it is sound, as it is not yet in a new worktree.</summary>
    public static Head HeadAsItIs(this IRefStore refs)
    {
        var (name, id) = refs.Read(RefNames.Head);
        return new Head(name == RefNames.Head ? null : name, id);
    }

    /// <summary>None when there is no such ref.</summary>
    public static ObjectId ReadRef(this IRepository repository, string fullName) => repository.Refs.Read(fullName).Id;

    /// <summary>The ref that a short name stands for, after following symbolic refs.</summary>
    public static Ref? FindRef(this IRepository repository, string name) =>
        RefNames.Candidates(name).Select(repository.Refs.Read).FirstOrDefault(found => !found.Id.IsNone);

    /// <summary>Where only a commit will do, a short id may also be the start of a tree's or a blob's.</summary>
    public static ObjectId ResolveCommit(this IRepository repository, string revision) =>
        repository.Resolve(revision) switch
        {
            { IsNone: true } when revision.All(char.IsAsciiHexDigit) => repository.Resolve(revision + "^0"),
            var found => found,
        };

    /// <summary>What <c>@{-n}</c> stands for: a branch's short name or a commit's id.</summary>
    public static string? PreviousCheckout(this IRepository repository, int n) =>
        repository.Refs.HeadLog().Select(MovedFrom).OfType<string>().ElementAtOrDefault(n - 1);

    /// <summary>Whether moving a detached HEAD on would leave work that no ref holds.</summary>
    /// <param name="next">A commit that stays in use, or none.</param>
    public static bool IsStranded(this IRepository repository, ObjectId head, ObjectId next) =>
        !repository.Refs.List("refs/heads/").Exists(branch => branch.Id == head)
        && repository.CountUnheld(head, next) > 0;

    /// <summary>The objects that are to be read in place of others (git-replace(1)).</summary>
    public static Dictionary<ObjectId, ObjectId> Replacements(this IRepository repository)
    {
        Dictionary<ObjectId, ObjectId> replacements = [];
        if (Host.RepositoryVariable("GIT_NO_REPLACE_OBJECTS") is null
            && repository.Config.GetBool("core.useReplaceRefs") != false)
        {
            foreach (var found in repository.Refs.List(
                Host.RepositoryVariable("GIT_REPLACE_REF_BASE") ?? "refs/replace/"))
            {
                if (ObjectId.TryParse(found.Name.AsSpan(found.Name.LastIndexOf('/') + 1), out var original))
                {
                    replacements[original] = found.Id;
                }
            }
        }

        return replacements;
    }

    private static string? MovedFrom(string message) =>
        message.Split(' ') is ["checkout:", "moving", "from", var from, "to", ..] ? from : null;
}
