using ParallelCheckout.Objects;

namespace ParallelCheckout.Commands.Merging;

/// <param name="Line">A name, an address in angle brackets, seconds since 1970 and a zone, as in a commit.</param>
internal sealed record Author(string Line)
{
    /// <summary>The variables that make git take this author.</summary>
    public (string Name, string Value)[] Variables => Line.Split(['<', '>'], 3) is [var name, var email, var date]
        ? [("GIT_AUTHOR_NAME", name.TrimEnd()), ("GIT_AUTHOR_EMAIL", email), ("GIT_AUTHOR_DATE", $"@{date.Trim()}")]
        : [];
}

/// <summary>A commit, as text whatever its own encoding. See https://git-scm.com/docs/git-commit-tree.</summary>
/// <param name="Author">Null if a damaged commit names none.</param>
/// <param name="Message">From its first line that is not blank.</param>
internal sealed record CommitInfo(ObjectId Id, ObjectId Tree, ObjectId[] Parents, Author? Author, string Message)
{
    /// <summary>The empty one goes on with the header before it.</summary>
    private static readonly string[] UsualHeaders =
        ["", "tree", "parent", "author", "committer", "encoding", "gpgsig", "gpgsig-sha256"];

    /// <summary>Headers such as "mergetag", which an amended commit keeps.</summary>
    public bool HasOtherHeaders { get; private init; }

    /// <summary>The message's first line.</summary>
    public string Subject => Message.Split('\n', 2)[0];

    public static CommitInfo Parse(ObjectId id, ReadOnlySpan<byte> content)
    {
        var (text, message) = CommitSubject.Split(content);
        string[][] headers = Array.ConvertAll(text.Split('\n'), line => line.Split(' ', 2));
        ObjectId IdIn(string[] header) =>
            header is ["tree" or "parent", var hex] && ObjectId.TryParse(hex, out var named)
                ? named
                : throw Damage.In($"commit {id}", "its tree or a parent is no object id");

        message = message.Split('\0', 2)[0];
        int firstLetter = message.Length - message.TrimStart(' ', '\t', '\r', '\n').Length;
        int firstLine = firstLetter == message.Length ? firstLetter : message.LastIndexOf('\n', firstLetter) + 1;
        return new CommitInfo(
            id,
            IdIn(headers[0]),
            [.. headers.Skip(1).TakeWhile(header => header[0] == "parent").Select(IdIn)],
            Array.Find(headers, header => header is ["author", _]) is { } author ? new Author(author[1]) : null,
            message[firstLine..])
        {
            HasOtherHeaders = Array.Exists(headers, header => !UsualHeaders.Contains(header[0])),
        };
    }
}
