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
/// Gives each question to the cheapest source that has git's answer. Settings and plain ref files are read
/// directly, history comes from LibGit2Sharp, and the git executable serves what those two cannot.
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
        return History(prefersGit: revision.Contains('{') || revision.StartsWith(':')).Resolve(revision);
    }

    public bool IsAncestor(ObjectId ancestor, ObjectId descendant) =>
        ancestor == descendant || MergeBases(ancestor, descendant).Contains(ancestor);

    public IReadOnlyList<ObjectId> MergeBases(ObjectId first, ObjectId second) =>
        History(prefersGit: false).MergeBases(first, second);

    // Every switch away from a detached commit asks this, and git starts in a fraction of the time that
    // libgit2 takes to load.
    public int CountUnheld(ObjectId commit, ObjectId alsoBy) =>
        commit == alsoBy ? 0 : History(prefersGit: true).CountUnheld(commit, alsoBy);

    public (int Ahead, int Behind) Divergence(ObjectId ours, ObjectId theirs) =>
        ours == theirs ? (0, 0) : History(prefersGit: true).Divergence(ours, theirs);

    public void SetConfig(string key, string? value, ConfigScope scope = ConfigScope.Local)
    {
        ConfigFile.Set(Config.Writing, ConfigSite.File(Layout, scope), (key, value));
        Config = Load(new RepositoryFormat(Layout));
    }

    private GitConfig Load(RepositoryFormat format) =>
        ConfigLoader.Load(Config.Settings, new ConfigSite(Layout, format, () => Refs.Read(RefNames.Head).Name));

    private IHistory History(bool prefersGit)
    {
        bool suitsLibGit2 = Format == ObjectFormat.Sha1
            && Refs is FileRefs
            && Layout.ObjectsDirectory == Path.Join(Layout.CommonDirectory, "objects")
            && Array.TrueForAll(Host.ViewVariables, name => Host.RepositoryVariable(name) is null)
            && !Promisor.IsPartialClone(Config)
            && this.Replacements().Count == 0;

        // Set up as its host likes, libgit2 may refuse a repository that git's rules admit.
        return suitsLibGit2 && ((!prefersGit && Host.IsOurs) || Programs.Find("git") is null)
            ? new LibGit2History(this)
            : new GitProgramHistory(this);
    }
}
