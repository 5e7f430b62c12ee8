using System.Text;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary>What is being merged.</summary>
/// <param name="Name">What reflogs and conflict markers call it.</param>
/// <param name="Id">A commit, or a tag of one.</param>
/// <param name="Source">Where it comes from, as a line of FETCH_HEAD would say.</param>
internal sealed record MergeTarget(string Name, ObjectId Id, ObjectId Commit, string Source)
{
    /// <summary>The text of the tag that was named; null for a plain commit.</summary>
    public byte[]? Tag { get; private init; }

    /// <summary>Git keeps a signed tag inside the merge commit.</summary>
    public bool IsSignedTag => Tag.AsSpan().IndexOf("\n-----BEGIN "u8) >= 0;

    /// <param name="revision">Null for the branch's upstream.</param>
    public static MergeTarget Find(Workspace workspace, string? revision)
    {
        var (repository, reader) = (workspace.Repository, workspace.Reader);
        if (revision == FetchHead.Name)
        {
            // As a revision this is its first line, which may be any branch. A merge takes what is marked for it.
            var (fetched, source) = FetchHead.ToMerge(repository) ?? (repository.ReadHead().Commit, "");
            return Of(reader, fetched.ToString(), Revisions.Known(fetched, revision), source);
        }

        string name = revision == "-" ? "@{-1}" : revision ?? Upstream(repository);
        string expanded = Revisions.Expand(repository, name);
        var id = repository.Resolve(expanded);
        var peeled = id;
        if (id.IsNone || reader.PeelTags(ref peeled) != ObjectType.Commit)
        {
            throw CheckoutException.Refused($"{GitPhrases.CannotMerge(name)}. No branch, tag or commit has that name.");
        }

        return Of(reader, name, id, Describe(repository, expanded, isTag: peeled != id));
    }

    /// <summary>A tag that is not among the repository's own would be forgotten by a fast-forward.</summary>
    public bool IsPassingTag(IRepository repository)
    {
        string? line = Array.Find(
            Encoding.UTF8.GetString(Tag ?? []).Split('\n'), text => text.StartsWith("tag ", StringComparison.Ordinal));
        return line is not null && repository.ReadRef($"refs/tags/{line["tag ".Length..]}") != Id;
    }

    private static MergeTarget Of(ObjectReader reader, string name, ObjectId id, string source)
    {
        var commit = reader.PeelToCommit(id);
        return new MergeTarget(name, id, commit, source)
        {
            Tag = commit == id ? null : reader.Read(id, ObjectType.Tag)
        };
    }

    private static string Upstream(IRepository repository)
    {
        var config = repository.Config;
        string? branch = repository.ReadHead().Branch is { } full ? RefNames.Short(full) : null;
        if (branch is null
            || config.GetBool("merge.defaultToUpstream") == false
            || Tracking.Upstream(config, branch) is not { } upstream)
        {
            throw CheckoutException.Fatal(
                "There is no upstream to merge. Name a revision, or set one with 'git branch --set-upstream-to'.");
        }

        return config.GetAll($"branch.{branch}.merge").Count == 1 ? upstream.LocalRef : throw Merge.Octopus();
    }

    private static string Describe(IRepository repository, string name, bool isTag)
    {
        string? kind = (RefNames.IsValid(name) ? repository.FindRef(name) : null)?.Name.Split('/') switch
        {
            ["refs", "heads", ..] => "branch",
            ["refs", "tags", ..] => "tag",
            ["refs", "remotes", ..] => "remote-tracking branch",
            _ => null,
        };
        if (kind is not null)
        {
            return $"{kind} '{name}' of .";
        }

        // "topic^^" and "topic~2" are an early part of the branch; "topic~0" is all of it.
        int tilde = name.LastIndexOf('~');
        bool countsBack = tilde >= 0 && name[(tilde + 1)..].All(char.IsAsciiDigit);
        string branch = countsBack ? name[..tilde] : name.TrimEnd('^');
        if (branch != name && Revisions.BranchNamed(repository, branch) is not null)
        {
            bool isWhole = name[branch.Length..] is ['~', _, ..] steps && steps.TrimEnd('0') == "~";
            return $"branch '{branch}'{(isWhole ? "" : " (early part)")} of .";
        }

        return $"{(isTag ? "tag" : "commit")} '{name}'";
    }
}
