using System.Text;
using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;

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
        var parents = ParentsOf(reader.Read(commit, ObjectType.Commit));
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

    /// <summary>
    /// Has git make the commits for these trees, with the messages that its own stash would give them.
    /// </summary>
    /// <param name="message">Null or empty for git's own.</param>
    public (StashCommit Stash, string Message) Write(IRepository repository, Head head, string? message)
    {
        string branch = head.Branch is null ? "(no branch)" : RefNames.Short(head.Branch);
        var tip = CommitInfo.Named(repository, [head.Commit.ToString()])[0];
        string place = $"{branch}: {tip.ShortId} {tip.Oneline}";
        string[] identity =
            [.. Fallback(repository, "name", "git stash"), .. Fallback(repository, "email", "git@stash")];

        List<ObjectId> parents = [head.Commit, Make(Index, [head.Commit], $"index on {place}\n")];
        if (!Untracked.IsNone)
        {
            parents.Add(Make(Untracked, [], $"untracked files on {place}\n"));
        }

        message = string.IsNullOrEmpty(message) ? $"WIP on {place}" : $"On {branch}: {message}";
        return (this with { Id = Make(Files, parents, message) }, message);

        ObjectId Make(ObjectId tree, IReadOnlyList<ObjectId> parents, string text) =>
            Commits.Make(repository, new NewCommit(tree, parents, text) { Settings = identity });
    }

    /// <summary>A stash is private, so one who has not told git their name can still make one.</summary>
    private static string[] Fallback(IRepository repository, string part, string value)
    {
        string[] sections = ["user", "author", "committer"];
        return Array.Exists(sections, section => repository.Config.Get($"{section}.{part}") is not null)
            ? []
            : [$"user.{part}={value}"];
    }

    private static List<ObjectId> ParentsOf(byte[] commit)
    {
        const string Key = "parent ";
        var lines = Encoding.Latin1.GetString(commit).Split('\n').Skip(1);
        return
        [
            .. lines.TakeWhile(line => line.StartsWith(Key, StringComparison.Ordinal))
                .Select(line => ObjectId.Parse(line.AsSpan(Key.Length)))
        ];
    }
}
