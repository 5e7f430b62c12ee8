using System.Buffers;
using System.Text.Unicode;
using ParallelCheckout.Conversion;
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

    /// <summary>Its first paragraph on one line, as <c>git log --oneline</c> shows it.</summary>
    public string Oneline => string.Join(
        ' ', Message.Split('\n').Select(line => line.TrimEnd(' ', '\t', '\r')).TakeWhile(line => line != ""));

    /// <summary>Git stores no byte in a new commit that is not UTF-8: it takes each such byte for Latin-1.</summary>
    public static string Mended(ReadOnlySpan<byte> bytes)
    {
        char[] text = new char[bytes.Length];
        int length = 0;
        while (true)
        {
            var status = Utf8.ToUtf16(
                bytes, text.AsSpan(length), out int read, out int written, replaceInvalidSequences: false);
            length += written;
            if (status == OperationStatus.Done)
            {
                return new string(text, 0, length);
            }

            text[length++] = (char)bytes[read];
            bytes = bytes[(read + 1)..];
        }
    }

    public static CommitInfo Parse(ObjectId id, ReadOnlySpan<byte> content)
    {
        var (headers, message) = Split(content);
        using var utf8 = new MemoryStream();
        if (Array.Find(headers, header => header is ["encoding", _]) is [_, var declared]
            && WorkTreeEncoding.Named(declared)?.TryDecode(new Blob(content), utf8) == true)
        {
            (headers, message) = Split(utf8.ToArray());
        }

        ObjectId IdIn(string[] header) =>
            header is ["tree" or "parent", var hex] && ObjectId.TryParse(hex, out var named)
                ? named
                : throw Damage.In($"commit {id}", "its tree or a parent is no object id");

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

    private static (string[][] Headers, string Message) Split(ReadOnlySpan<byte> content)
    {
        string[] parts = Mended(content).Split("\n\n", 2);
        return (Array.ConvertAll(parts[0].Split('\n'), line => line.Split(' ', 2)),
            parts is [_, var message] ? message.Split('\0', 2)[0] : "");
    }
}
