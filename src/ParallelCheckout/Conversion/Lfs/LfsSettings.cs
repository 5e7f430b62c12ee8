using System.Text;
using System.Text.RegularExpressions;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Conversion.Lfs;

/// <summary>
/// Which files git-lfs would leave as pointers, by git's configuration and <c>.lfsconfig</c>. Immutable.
/// </summary>
internal sealed class LfsSettings
{
    private const string FileName = ".lfsconfig";
    private const string Include = "lfs.fetchinclude", Exclude = "lfs.fetchexclude";

    private readonly PathPattern[] included;
    private readonly PathPattern[] excluded;

    /// <param name="incoming">The <c>.lfsconfig</c> that is about to be written, or None.</param>
    public LfsSettings(IRepository repository, ObjectId incoming, ObjectStore objects)
    {
        var config = repository.Config;
        var shared = new Dictionary<string, string> { [Include] = "", [Exclude] = "" };
        foreach (var (key, value, _) in ReadFile(repository, incoming, objects))
        {
            if (MayComeFromTree(key))
            {
                shared[key] = value;
            }
        }

        bool ignoreCase = config.GetBool("core.ignorecase") == true;
        included = Patterns(config.Get(Include) ?? shared[Include], ignoreCase);
        excluded = Patterns(config.Get(Exclude) ?? shared[Exclude], ignoreCase);
        Incoming = incoming.IsNone ? [] : [.. shared.Where(pair => config.Get(pair.Key) is null)];
    }

    /// <summary>Settings that git-lfs has to be told, as the download comes before the file that holds them.</summary>
    public KeyValuePair<string, string>[] Incoming { get; }

    public bool Wants(GitPath path) => (included.Length == 0 || Covers(included, path)) && !Covers(excluded, path);

    // Anyone who can commit writes this file, so it gets no more say than git-lfs gives it.
    private static bool MayComeFromTree(string key) =>
        key is Include or Exclude or "lfs.url" or "lfs.gitprotocol" or "lfs.skipdownloaderrors"
        || key.Split('.') is ["remote", _, .., "lfsurl"] or ["lfs", _, .., "access"];

    private static List<ConfigEntry> ReadFile(IRepository repository, ObjectId incoming, ObjectStore objects)
    {
        string onDisk = Path.Join(repository.Layout.Root, FileName);
        if (incoming.IsNone && File.Exists(onDisk))
        {
            return ConfigParser.Read(onDisk, ConfigScope.Local);
        }

        using var reader = objects.NewReader();
        var file = incoming.IsNone
            ? TreeLookup.Find(reader, repository.ReadHead().Commit, GitPath.From(FileName))
            : new TreeItem(EntryMode.File, incoming);
        byte[] text = file.Mode.IsFile() ? reader.Read(file.Id, ObjectType.Blob) : [];
        return ConfigParser.Parse(Encoding.UTF8.GetString(text), FileName, ConfigScope.Local);
    }

    private static PathPattern[] Patterns(string list, bool ignoreCase) =>
    [
        .. list.Split(',', StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries)
            .Select(pattern => new PathPattern(WithSlashes(pattern.TrimEnd('/', '\\')), ignoreCase)),
    ];

    /// <summary>To git-lfs, on any system, a backslash that escapes nothing separates folders.</summary>
    private static byte[] WithSlashes(string pattern) => Encoding.UTF8.GetBytes(
        Regex.Replace(pattern, @"\\[\\[\]*?#]?", found => found.Length > 1 ? found.Value : "/"));

    private static bool Covers(PathPattern[] patterns, GitPath path) => patterns.Any(pattern =>
        path.Folders().Prepend(path).Any(part => pattern.Matches(part.Span, part.Name, isFolder: false)));
}
