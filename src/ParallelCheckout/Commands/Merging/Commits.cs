using System.Diagnostics;
using System.Text;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Merging;

/// <param name="Message">Stored as it is.</param>
internal sealed record NewCommit(ObjectId Tree, IReadOnlyList<ObjectId> Parents, string Message)
{
    /// <summary>Null for the user, now.</summary>
    public Author? Author { get; init; }

    /// <summary>Empty for the user's own key; null for no signature.</summary>
    public string? SigningKey { get; init; }

    /// <summary>Whole lines to follow the committer's, in a commit that is not signed.</summary>
    public byte[] OtherHeaders { get; init; } = [];
}

/// <summary>Reads commits and makes them, byte for byte as git would. It moves no ref. One a thread.</summary>
internal sealed class Commits(Workspace workspace) : IDisposable
{
    private readonly IRepository repository = workspace.Repository;
    private readonly Dictionary<string, string> askedOfGit = [];
    private readonly Dictionary<ObjectId, ObjectId> trees = [];
    private HashSet<string>? shallow;

    /// <summary>Where new commits wait until they are stored.</summary>
    public NewObjects Objects { get; } = new(workspace.Objects);

    /// <summary>Settings, as <c>-c</c> takes them, for when git has to say who the user is.</summary>
    public IReadOnlyList<string> Settings { get; init; } = [];

    public static string SigningOption(string? key) => key is null ? "--no-gpg-sign" : $"-S{key}";

    public CommitInfo Read(ObjectId id)
    {
        var commit = CommitInfo.Parse(id, Objects.Read(id, ObjectType.Commit));
        trees[id] = commit.Tree;
        shallow ??= [.. (TextFiles.Read(Path.Join(repository.Layout.CommonDirectory, "shallow")) ?? "").Split('\n')];
        return shallow.Contains(id.ToString()) ? commit with { Parents = [] } : commit;
    }

    /// <summary>The empty tree for a commit that is none.</summary>
    public ObjectId TreeOf(ObjectId commit) =>
        commit.IsNone
            ? repository.Format.EmptyTree
            : trees.TryGetValue(commit, out var tree) ? tree : Read(commit).Tree;

    /// <summary>Whether the commit has the files of its first parent.</summary>
    public bool IsEmpty(CommitInfo commit) => commit.Tree == TreeOf(commit.Parents.FirstOrDefault());

    public ObjectId Make(NewCommit commit)
    {
        if (commit.SigningKey is not null || GitsEncoding(repository) is not null)
        {
            return MakeByGit(commit);
        }

        string headers = $"tree {commit.Tree}\n{string.Concat(commit.Parents.Select(parent => $"parent {parent}\n"))}"
            + $"author {commit.Author?.Line ?? Identity("author")}\ncommitter {Identity("committer")}\n";
        byte[] start = Encoding.UTF8.GetBytes(headers), end = Encoding.UTF8.GetBytes($"\n{commit.Message}");
        return Objects.Add(ObjectType.Commit, [.. start, .. commit.OtherHeaders, .. end]);
    }

    /// <summary>The user as "author" or "committer", with the time.</summary>
    public string Identity(string role)
    {
        string? known = Reflog.PlainIdentity(repository.Config, role) ?? askedOfGit.GetValueOrDefault(role);
        if (known is null)
        {
            var git = Git("var", $"GIT_{role.ToUpperInvariant()}_IDENT");
            git.StandardOutputEncoding = Encoding.Latin1;
            string bytes = ChildProcess.Run(git).OrThrow("make a commit").Output.TrimEnd('\n');
            askedOfGit[role] = known = CommitInfo.Mended(Encoding.Latin1.GetBytes(bytes));
        }

        return known;
    }

    /// <summary>The value of i18n.commitEncoding, unless that is UTF-8.</summary>
    public static string? GitsEncoding(IRepository repository) =>
        repository.Config.Get("i18n.commitEncoding") is { } name && name.ToUpperInvariant() is not ("UTF-8" or "UTF8")
            ? name
            : null;

    public void Dispose() => Objects.Dispose();

    private ObjectId MakeByGit(NewCommit commit)
    {
        Objects.StoreAll();
        var git = Git(
        [
            "commit-tree",
            SigningOption(commit.SigningKey),
            .. commit.Parents.SelectMany(parent => new[] { "-p", parent.ToString() }),
            commit.Tree.ToString(),
        ]);
        foreach (var (name, value) in commit.Author?.Variables ?? [])
        {
            git.Environment[name] = value;
        }

        Objects.Stored.Add(ObjectId.Parse(ChildProcess.Run(git, commit.Message).OrThrow("make a commit").Lines[0]));
        return Objects.Stored[^1];
    }

    private ProcessStartInfo Git(params string[] arguments) =>
        repository.Git([.. Settings.SelectMany(setting => new[] { "-c", setting }), .. arguments]);
}
