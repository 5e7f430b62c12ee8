using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Stashing;

/// <summary>A stash and its trees. See "Discussion" in https://git-scm.com/docs/git-stash.</summary>
/// <param name="Base">HEAD's tree when it was made.</param>
/// <param name="Untracked">None unless untracked files were asked for.</param>
internal sealed record StashCommit(ObjectId Id, ObjectId Base, ObjectId Index, ObjectId Files, ObjectId Untracked)
{
    /// <summary>The commit that it was made on. Known only of one that was read.</summary>
    public ObjectId Parent { get; private init; }

    public static StashCommit Read(ObjectReader reader, ObjectId id, string name)
    {
        var commit = reader.PeelToCommit(id);
        var parents = CommitInfo.Parse(commit, reader.Read(commit, ObjectType.Commit)).Parents.ToList();
        if (parents.Count < 2)
        {
            throw CheckoutException.Fatal($"'{name}' is not a stash-like commit. 'git stash list' shows the stashes.");
        }

        var trees = parents.ConvertAll(reader.PeelToTree);
        return new(commit, trees[0], trees[1], reader.PeelToTree(commit), trees.ElementAtOrDefault(2))
        {
            Parent = parents[0]
        };
    }

    /// <summary>Makes the commits for these trees, with the messages that git's stash would give them.</summary>
    /// <param name="message">Null or empty for git's own.</param>
    public (StashCommit Stash, string Message) Write(Workspace workspace, Head head, string? message)
    {
        string branch = head.Branch is null ? "(no branch)" : RefNames.Short(head.Branch);
        string place = $"{branch}: {Revisions.Describe(workspace, head.Commit)}";
        var repository = workspace.Repository;
        using var commits = new Commits(workspace)
        {
            Settings = [.. Fallback(repository, "name", "git stash"), .. Fallback(repository, "email", "git@stash")],
        };

        List<ObjectId> parents = [head.Commit, Make(Index, [head.Commit], $"index on {place}\n")];
        if (!Untracked.IsNone)
        {
            parents.Add(Make(Untracked, [], $"untracked files on {place}\n"));
        }

        message = string.IsNullOrEmpty(message) ? $"WIP on {place}" : $"On {branch}: {message}";
        var id = Make(Files, parents, message);
        commits.Objects.StoreAll();
        return (this with { Id = id }, message);

        ObjectId Make(ObjectId tree, IReadOnlyList<ObjectId> parents, string text) =>
            commits.Make(new NewCommit(tree, parents, text));
    }

    /// <summary>A stash is private, so one who has not told git their name can still make one.</summary>
    private static string[] Fallback(IRepository repository, string part, string value)
    {
        string[] sections = ["user", "author", "committer"];
        return Array.Exists(sections, section => repository.Config.Get($"{section}.{part}") is not null)
            ? []
            : [$"user.{part}={value}"];
    }
}
