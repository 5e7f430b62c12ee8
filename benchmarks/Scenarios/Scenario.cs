using System.Security.Cryptography;

namespace ParallelCheckout.Benchmarks.Scenarios;

/// <summary>
/// One piece of work, and the programs that race at it. The first of them is git, whose result is the standard.
/// </summary>
internal sealed record Scenario(string Name, string Folder, Source Source, IReadOnlyList<Contender> Contenders)
{
    private static readonly (string Key, string Value)[] CommonConfig =
    [
        ("core.autocrlf", "false"), ("core.longpaths", "true"), ("commit.gpgSign", "false"),
        ("maintenance.auto", "false"), ("pcheckout.handOver", "false"),
    ];

    /// <summary>The commit that is checked out beforehand; null for an empty work tree.</summary>
    public string? Start { get; init; }

    /// <summary>Makes local changes in the folder, once the start is checked out.</summary>
    public Action<string>? Arrange { get; init; }

    public (string Key, string Value)[] Config { get; init; } = [];

    /// <summary>Whether the objects are dropped from the system's cache before each run.</summary>
    public bool IsCold { get; init; }

    /// <summary>The result is the output, and the work tree stays as it is.</summary>
    public bool IsSearch { get; init; }

    /// <summary>The run starts in an empty folder, and makes the repository itself.</summary>
    public bool IsClone { get; init; }

    /// <summary>Files as young as the index would be hashed again by the timed run.</summary>
    public static void AgeFiles(string workTree)
    {
        Thread.Sleep(1100);
        Git.Text(workTree, "update-index", "-q", "--really-refresh", "--force-write-index");
    }

    /// <summary>Starts over, whatever the last program left.</summary>
    public void Create()
    {
        Scratch.Delete(Folder);
        Directory.CreateDirectory(Folder);
        if (IsClone)
        {
            Rewind();
            return;
        }

        Git.Text(Folder, "init", "-q", "--template=", $"--object-format={Source.ObjectFormat}");
        File.WriteAllText(
            Path.Combine(Folder, ".git", "objects", "info", "alternates"),
            Path.Combine(Source.Folder, "objects").Replace('\\', '/'));
        foreach (var (key, value) in CommonConfig.Concat(Config))
        {
            Git.Text(Folder, "config", key, value);
        }

        Rewind();
    }

    /// <summary>Brings back the state before a run that had git's result.</summary>
    public void Reset()
    {
        if (Start is null)
        {
            Create();
        }
        else if (!IsSearch)
        {
            Rewind();
        }
    }

    public string Run(Contender contender, Action<System.Diagnostics.Process>? watch = null) =>
        contender.Command.Text(Folder, watch: watch, worstExitCode: IsSearch ? 1 : 0);

    /// <summary>
    /// What must equal git's: the lines found, or HEAD, the stash, the status, the index and each
    /// file's bytes and mode.
    /// </summary>
    public HashSet<string> Outcome(string output) => IsSearch
        ? [.. output.Split('\n').Select(line => line.StartsWith("./", StringComparison.Ordinal) ? line[2..] : line)]
        : [
            $"HEAD {Git.Text(Folder, "rev-parse", "HEAD")}",
            $"stash {Git.Text(Folder, "stash", "list", "--format=%H")}",
            .. Git.Text(Folder, "status", "--porcelain")
                .Split('\n', StringSplitOptions.RemoveEmptyEntries)
                .Select(line => $"status {line}"),
            .. Git.Text(Folder, "ls-files", "--stage", "-v").Split('\n').Select(line => $"index {line}"),
            .. Scratch.Walk(new DirectoryInfo(Folder))
                .Where(item => !item.FullName.StartsWith(
                    Path.Join(Folder, ".git") + Path.DirectorySeparatorChar, StringComparison.Ordinal))
                .AsParallel()
                .Select(Describe),
        ];

    private string Describe(FileSystemInfo file)
    {
        using var content = file.LinkTarget is null ? File.OpenRead(file.FullName) : null;
        string what = content is null
            ? $"link to {file.LinkTarget}"
            : $"{Convert.ToHexStringLower(SHA1.HashData(content))} {file.UnixFileMode & UnixFileMode.UserExecute}";
        return $"file {Path.GetRelativePath(Folder, file.FullName)} {what}";
    }

    private void Rewind()
    {
        if (Start is not null)
        {
            Git.Text(Folder, "-c", "checkout.workers=0", "checkout", "-qf", "--detach", Start);
            AgeFiles(Folder);
            Arrange?.Invoke(Folder);
        }

        Machine.FlushWrites();
        if (IsCold)
        {
            Machine.DropFromCache(Source.Folder);
        }
    }
}
