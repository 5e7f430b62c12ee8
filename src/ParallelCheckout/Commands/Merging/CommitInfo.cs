using System.Text;
using System.Text.Unicode;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Commands.Merging;

/// <summary>A commit as <c>git rev-list</c> describes it, in UTF-8 whatever its own encoding.</summary>
/// <param name="Oneline">The message's first paragraph, on one line.</param>
/// <param name="Message">From its first line that is not blank.</param>
internal sealed record CommitInfo(
    ObjectId Id,
    string ShortId,
    ObjectId Tree,
    ObjectId[] Parents,
    Author Author,
    string Oneline,
    string Message)
{
    private const string Format = "%m%x00%H%x00%h%x00%T%x00%P%x00%an%x00%ae%x00%ad%x00%s%x00%B%x00";
    private const int FieldCount = 10;

    /// <summary>Under <c>--cherry-mark</c>: the other side has a commit with the same patch.</summary>
    public bool HasEquivalent { get; private init; }

    /// <summary>False when the commit holds bytes that are not UTF-8, which a copy would lose.</summary>
    public bool IsIntact { get; private init; }

    /// <summary>The message's first line.</summary>
    public string Subject => Message.Split('\n', 2)[0];

    /// <param name="arguments">Options and revisions for rev-list.</param>
    public static List<CommitInfo> List(IRepository repository, params string[] arguments) =>
        List(repository, arguments, []);

    /// <summary>These commits, in this order and each once, however many they are.</summary>
    public static List<CommitInfo> Named(IRepository repository, IEnumerable<string> revisions) =>
        List(repository, ["--no-walk=unsorted", "--stdin"], revisions);

    private static List<CommitInfo> List(IRepository repository, string[] arguments, IEnumerable<string> input)
    {
        var git = repository.Git(
            [
                "rev-list", "--no-commit-header", $"--format={Format}", "--date=raw", "--encoding=UTF-8", .. arguments,
                "--"
            ]);
        git.StandardOutputEncoding = Encoding.Latin1;
        var listed = ChildProcess.Run(git, string.Concat(input.Select(line => line + "\n"))).OrThrow("list commits");
        return
        [
            .. listed.Output.Split('\0').SkipLast(1).Select(Encoding.Latin1.GetBytes).Chunk(FieldCount).Select(Parse)
        ];
    }

    private static CommitInfo Parse(byte[][] raw)
    {
        string[] fields = Array.ConvertAll(raw, Encoding.UTF8.GetString);
        string message = fields[9];
        int firstLetter = message.Length - message.TrimStart(' ', '\t', '\r', '\n').Length;
        int firstLine = firstLetter == message.Length ? firstLetter : message.LastIndexOf('\n', firstLetter) + 1;
        return new CommitInfo(
            ObjectId.Parse(fields[1]),
            fields[2],
            ObjectId.Parse(fields[3]),
            [.. fields[4].Split(' ', StringSplitOptions.RemoveEmptyEntries).Select(id => ObjectId.Parse(id))],
            new Author(fields[5], fields[6], fields[7]),
            fields[8],
            message[firstLine..])
        {
            HasEquivalent = fields[0].EndsWith('='),
            IsIntact = Array.TrueForAll(raw, field => Utf8.IsValid(field)),
        };
    }
}
