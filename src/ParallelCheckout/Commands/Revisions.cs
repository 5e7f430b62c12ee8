using System.Text;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Commands;

/// <summary>Revisions as the commands that move a work tree take them, and as they show them.</summary>
internal static class Revisions
{
    // Long enough to be unique in the largest repositories, without a search for the shortest.
    private const int ShortIdLength = 12;

    /// <summary>
    /// Spells out "-", "@", "@{-n}" and "branch@{upstream}", which stand for a name and not just for a commit.
    /// </summary>
    public static string Expand(IRepository repository, string revision)
    {
        int mark = revision.LastIndexOf("@{", StringComparison.Ordinal);
        if (mark < 0 || !revision.EndsWith('}'))
        {
            return revision == "@" ? RefNames.Head : revision == "-" ? Expand(repository, "@{-1}") : revision;
        }

        string inside = revision[(mark + 2)..^1].ToLowerInvariant();
        if (mark == 0 && inside is ['-', .. var digits] && int.TryParse(digits, out int steps) && steps > 0)
        {
            return repository.PreviousCheckout(steps) ?? revision;
        }

        string? branch = inside is not ("u" or "upstream") ? null
            : revision[..mark] is "" or "@" or RefNames.Head ? repository.ReadHead().Branch
            : revision[..mark];
        return branch is not null && Tracking.Upstream(repository.Config, RefNames.Short(branch)) is { } upstream
            ? RefNames.Short(upstream.LocalRef)
            : revision;
    }

    /// <summary>
    /// The object that a checkout of this name would use, or none. A branch beats a tag, and "A...B" is
    /// their merge base.
    /// </summary>
    public static ObjectId Find(IRepository repository, string revision)
    {
        string name = Expand(repository, revision);
        if (!name.StartsWith(':') && name.Split("...") is [var left, var right])
        {
            ObjectId Side(string side) => repository.Resolve($"{(side == "" ? RefNames.Head : side)}^{{commit}}");
            return Side(left) is { IsNone: false } first
                    && Side(right) is { IsNone: false } second
                    && repository.MergeBases(first, second) is [var only]
                ? only
                : default;
        }

        return BranchNamed(repository, name) is { } branch ? branch.Id : repository.Resolve(name);
    }

    /// <summary>The existing branch with this short name.</summary>
    public static Ref? BranchNamed(IRepository repository, string name) =>
        RefNames.IsValidBranch(name) && repository.ReadRef(RefNames.Heads + name) is { IsNone: false } id
            ? new Ref(RefNames.Heads + name, id)
            : null;

    public static ObjectId Known(ObjectId found, string revision) => found.IsNone ? throw Unknown(revision) : found;

    public static CheckoutException Unknown(string revision) =>
        CheckoutException.Fatal($"'{revision}' is not a branch, tag or commit of this repository.");

    /// <summary>None for an unborn branch's missing commit.</summary>
    public static ObjectId TreeOf(ObjectReader reader, ObjectId commit) =>
        commit.IsNone ? default : reader.PeelToTree(commit);

    public static string Abbreviate(ObjectId id) => id.ToString()[..ShortIdLength];

    /// <summary>A commit's short id and the first line of its message.</summary>
    public static string Describe(ObjectReader reader, ObjectId commit)
    {
        ReadOnlySpan<byte> text = reader.Read(commit, ObjectType.Commit);
        var message = text.IndexOf("\n\n"u8) is >= 0 and var gap ? text[(gap + 2)..] : [];
        return $"{Abbreviate(commit)} "
            + $"{Encoding.UTF8.GetString(message.IndexOfAny("\r\n"u8) is >= 0 and var end ? message[..end] : message)}";
    }
}
