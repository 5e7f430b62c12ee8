using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.History;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Transport;

namespace ParallelCheckout.Repository;

/// <summary>
/// Gives each question to the cheapest source that has git's answer. Settings, plain ref files and commits are
/// read directly, revision syntax is LibGit2Sharp's, and the git executable serves what those two cannot.
/// </summary>
internal sealed class GitRepository : IRepository
{
    public GitRepository(RepositoryLayout layout, RepositoryFormat format, IReadOnlyList<string> settings)
    {
        Layout = layout;
        Format = format.Objects;

        // An include may depend on the branch, and reading that may take git, which needs the settings passed on.
        Config = new GitConfig([], settings);
        Refs = format.HasPlainRefs ? new FileRefs(this) : new GitProgramRefs(this);
        Config = Load(format);
    }

    public RepositoryLayout Layout { get; }

    public ObjectFormat Format { get; }

    public GitConfig Config { get; private set; }

    public IRefStore Refs { get; }

    private static bool HasPlainView =>
        Array.TrueForAll(Host.ViewVariables, name => Host.RepositoryVariable(name) is null);

    public ObjectId Resolve(string revision)
    {
        if (revision.Length == 2 * Format.IdLength && ObjectId.TryParse(revision, out var id))
        {
            return id;
        }

        if (revision == "@" || string.IsNullOrWhiteSpace(revision))
        {
            return revision == "@" ? Refs.Read(RefNames.Head).Id : default;
        }

        if (RefNames.IsValid(revision))
        {
            // Of plain names that are no ref, only a short id or the output of git describe can be a revision.
            id = this.FindRef(revision)?.Id ?? default;
            if (!id.IsNone || revision.Length < 4 || !revision[^4..].All(char.IsAsciiHexDigit))
            {
                return id;
            }
        }

        // libgit2 knows neither "@" nor, where the volume ignores case, "head" before a suffix.
        if (revision.AsSpan().IndexOfAny("~^:") is > 0 and int suffix
            && revision[..suffix] is var name
            && (name == "@" ? Refs.Read(RefNames.Head) : this.FindRef(name)) is { Id.IsNone: false } start)
        {
            revision = start.Id + revision[suffix..];
        }

        // In "REV:./path" the path counts from the start folder, which neither source of history knows.
        if (revision.Split(':', 2) is [var tree, var path]
            && tree.Count('{') == tree.Count('}')
            && path.Split('/', 2) is ["." or "..", _])
        {
            revision = $"{tree}:{Encoding.UTF8.GetString(PathspecParser.Resolve(Layout.Prefix, path, revision).Text)}";
        }

        // libgit2 has its own idea of the settings, of the index and of regular expressions.
        return UsesLibGit2(prefersGit: revision.Contains('{') || revision.StartsWith(':'))
            ? new LibGit2History(this).Resolve(revision)
            : new GitProgramHistory(this).Resolve(revision);
    }

    public bool IsAncestor(ObjectId ancestor, ObjectId descendant) =>
        ancestor == descendant || MergeBases(ancestor, descendant).Contains(ancestor);

    public IReadOnlyList<ObjectId> MergeBases(ObjectId first, ObjectId second) =>
        Walk(walk => walk.MergeBases(first, second)) ?? new GitProgramHistory(this).MergeBases(first, second);

    public int CountUnheld(ObjectId commit, ObjectId alsoBy) => commit == alsoBy
        ? 0
        : Walk(walk => walk.CountUnheld(commit, [.. Holders(alsoBy)]))
            ?? new GitProgramHistory(this).CountUnheld(commit, alsoBy);

    public (int Ahead, int Behind) Divergence(ObjectId ours, ObjectId theirs) => ours == theirs
        ? (0, 0)
        : Walk(walk => walk.Divergence(ours, theirs)) ?? new GitProgramHistory(this).Divergence(ours, theirs);

    public void SetConfig(string key, string? value, ConfigScope scope = ConfigScope.Local)
    {
        ConfigFile.Set(Config.Writing, ConfigSite.File(Layout, scope), (key, value));
        Config = Load(new RepositoryFormat(Layout));
    }

    private GitConfig Load(RepositoryFormat format) =>
        ConfigLoader.Load(Config.Settings, new ConfigSite(Layout, format, () => Refs.Read(RefNames.Head).Name));

    private IEnumerable<ObjectId> Holders(ObjectId alsoBy) =>
        Refs.List("refs/").Select(found => found.Id).Append(alsoBy).Where(id => !id.IsNone).Distinct();

    /// <summary>Null leaves the question to git, which knows grafts, and has its commit graph for a long way.</summary>
    private T? Walk<T>(Func<CommitWalk, T?> question)
    {
        const int LongWay = 2000;
        bool hasGit = Programs.Find("git") is not null;
        if (hasGit && (!HasPlainView || File.Exists(Path.Join(Layout.CommonDirectory, "info", "grafts"))))
        {
            return default;
        }

        using var objects = ObjectStore.Open(Layout.ObjectsDirectory, Format, this.Replacements());
        using var reader = objects.NewReader();
        var shallow = (TextFiles.Read(Path.Join(Layout.CommonDirectory, "shallow")) ?? "").Split('\n')
            .Select(line => ObjectId.TryParse(line.TrimEnd(), out var id) ? id : default);
        return question(new CommitWalk(reader, [.. shallow], hasGit ? LongWay : int.MaxValue));
    }

    private bool UsesLibGit2(bool prefersGit)
    {
        bool suitsLibGit2 = Format == ObjectFormat.Sha1
            && Refs is FileRefs
            && Layout.ObjectsDirectory == Path.Join(Layout.CommonDirectory, "objects")
            && HasPlainView
            && !Promisor.IsPartialClone(Config)
            && this.Replacements().Count == 0;

        // Set up as its host likes, libgit2 may refuse a repository that git's rules admit.
        return suitsLibGit2 && ((!prefersGit && Host.IsOurs) || Programs.Find("git") is null);
    }
}
