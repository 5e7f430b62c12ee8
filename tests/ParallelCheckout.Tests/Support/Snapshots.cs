using System.Globalization;
using System.Security.Cryptography;
using System.Text;

namespace ParallelCheckout.Tests.Support;

[Flags]
internal enum SnapshotParts
{
    None = 0,

    /// <summary>Files with their execute bit, links and folders; no .git.</summary>
    Files = 1,

    /// <summary>Index entries with their stage and marks; no stat data.</summary>
    Index = 2,
    Head = 4,

    /// <summary>Refs with their upstreams, and ORIG_HEAD.</summary>
    Refs = 8,
    Reflogs = 16,
    Checkout = Files | Index | Head,
    All = Checkout | Refs | Reflogs,
}

/// <summary>
/// A repository's state as lines of text. All but the files is read by git, never by the code under test.
/// </summary>
internal static class Snapshots
{
    private const int LongestShownContent = 60;

    // Assume-unchanged, intent-to-add and skip-worktree, as "ls-files --debug" shows them.
    private const int MarkBits = 0x8000 | (1 << 29) | (1 << 30);

    public static string Take(TestRepo repo, SnapshotParts parts)
    {
        (SnapshotParts Part, Func<TestRepo, IEnumerable<string>> Read)[] readers =
        [
            (SnapshotParts.Files, r => Files(new DirectoryInfo(r.Root), "")),
            (SnapshotParts.Index, Index),
            (SnapshotParts.Head, Head),
            (SnapshotParts.Refs, Refs),
            (SnapshotParts.Reflogs, Reflogs),
        ];
        return string.Concat(readers.Where(reader => parts.HasFlag(reader.Part))
            .SelectMany(
                reader => reader.Read(repo).Order(StringComparer.Ordinal).Select(line => $"{reader.Part}: {line}\n")));
    }

    /// <summary>Fails with the lines that only one side has.</summary>
    public static void AssertEqual(string expected, string actual, string context = "")
    {
        if (expected != actual)
        {
            string[] left = expected.Split('\n'), right = actual.Split('\n');
            var lines = left.Except(right)
                .Select(line => $"expected {line}")
                .Concat(right.Except(left).Select(line => $"  actual {line}"));
            Assert.Fail($"The repositories differ.\n{string.Join('\n', lines.Take(40))}\n{context}");
        }
    }

    private static IEnumerable<string> Files(DirectoryInfo folder, string prefix) =>
        folder.EnumerateFileSystemInfos().Where(item => item.Name != ".git").SelectMany(item => item switch
        {
            { LinkTarget: { } target } => [$"{prefix}{item.Name} -> {target}"],
            DirectoryInfo inner => Files(inner, $"{prefix}{item.Name}/").Append($"{prefix}{item.Name}/"),
            _ => [$"{prefix}{item.Name} {(IsExecutable(item) ? "executable " : "")}{Content((FileInfo)item)}"],
        });

    private static bool IsExecutable(FileSystemInfo file) =>
        !OperatingSystem.IsWindows() && file.UnixFileMode.HasFlag(UnixFileMode.UserExecute);

    private static string Content(FileInfo file)
    {
        if (file.Length <= LongestShownContent)
        {
            return string.Concat(File.ReadAllBytes(file.FullName)
                .Select(b => b is >= 32 and < 127 and not (byte)'\\' ? $"{(char)b}" : $"\\x{b:x2}"));
        }

        using var stream = file.OpenRead();
        return $"{file.Length} bytes, {Convert.ToHexStringLower(SHA1.HashData(stream))}";
    }

    private static IEnumerable<string> Index(TestRepo repo)
    {
        // Each entry is one line, then five of stat data that end with the flags.
        foreach (string[] entry in Lines(repo.Git("ls-files", "--stage", "--debug").AssertSuccess()).Chunk(6))
        {
            int flags = int.Parse(
                entry[5].AsSpan(entry[5].LastIndexOf(' ') + 1), NumberStyles.HexNumber, CultureInfo.InvariantCulture);
            yield return $"{entry[0]} marks {flags & MarkBits:x}";
        }
    }

    private static string[] Head(TestRepo repo) =>
        repo.Git("rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--") is { ExitCode: 0 } born
            ? [string.Join(' ', Lines(born)[..2])]
            : [$"unborn {repo.GitText("symbolic-ref", "HEAD")}"];

    private static string[] Refs(TestRepo repo) =>
    [
        .. Lines(repo.Git("for-each-ref", "--format=%(refname) %(objectname) %(symref) %(upstream)").AssertSuccess()),
        .. Lines(repo.Git("rev-parse", "-q", "--verify", "ORIG_HEAD")).Select(id => $"ORIG_HEAD {id}"),
    ];

    private static string[] Reflogs(TestRepo repo) =>
        Lines(repo.Git("log", "--walk-reflogs", "--all", "--format=%gD %H %gs").AssertSuccess());

    private static string[] Lines(RunResult result) =>
        Encoding.Latin1.GetString(result.OutputBytes).Split('\n', StringSplitOptions.RemoveEmptyEntries);
}
