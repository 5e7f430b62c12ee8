using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands;

/// <summary>Revisions as the commands that move a work tree take them, and as they show them.</summary>
internal static class Revisions
{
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
    /// A revision as a switch logs it. A leading "@{-n}" or "@{upstream}" is spelled out, but not as a remote's branch.
    /// </summary>
    public static string WithLocalName(IRepository repository, string revision)
    {
        int end = revision.IndexOf('}') + 1;
        if (end == 0)
        {
            return Expand(repository, revision);
        }

        string name = Expand(repository, revision[..end]);
        bool isLocal = revision.StartsWith("@{-", StringComparison.Ordinal)
            || BranchNamed(repository, name) is not null;
        return isLocal ? name + revision[end..] : revision;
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
            ? new Ref(AsSpelled(repository, RefNames.Heads + name), id)
            : null;

    /// <summary>Refuses a branch's full name in another case than it has: HEAD would one day name nothing.</summary>
    public static string AsSpelled(IRepository repository, string name) =>
        (repository.Refs as FileRefs)?.Spelling(name) is { } real && real != name ? throw Misspelled(name, real) : name;

    public static CheckoutException Misspelled(string name, string real) => CheckoutException.Fatal(
        $"'{RefNames.Short(name)}' is spelled '{RefNames.Short(real)}' here, where case does not tell branches apart. "
        + "Use that name, or another.");

    public static ObjectId Known(ObjectId found, string revision) => found.IsNone
        ? throw CheckoutException.Fatal($"invalid reference: {revision}. No branch, tag or commit has that name.")
        : found;

    /// <summary>The files of a commit or a tree.</summary>
    public static TreeChange[] Files(Workspace workspace, string revision) =>
        workspace.ListTree(workspace.Reader.PeelToTree(Known(Find(workspace.Repository, revision), revision)));

    /// <summary>The short id that git would show.</summary>
    public static string Abbreviate(Workspace workspace, ObjectId id)
    {
        var config = workspace.Repository.Config;
        long? digits = config.Get("core.abbrev")?.ToLowerInvariant() switch
        {
            null or "auto" => null,
            var text when GitConfig.ParseBool(text) == false => int.MaxValue,
            _ => config.GetInt("core.abbrev"),
        };
        return ShortIds.Of(workspace.Objects, id, digits is { } wanted ? (int)Math.Clamp(wanted, 4, 64) : null);
    }

    /// <summary>A commit's short id and its subject.</summary>
    public static string Describe(Workspace workspace, ObjectId commit)
    {
        string subject = CommitInfo.Parse(commit, workspace.Reader.Read(commit, ObjectType.Commit)).Oneline;
        return $"{Abbreviate(workspace, commit)} {subject}";
    }
}
