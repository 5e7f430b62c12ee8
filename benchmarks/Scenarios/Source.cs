using System.Security.Cryptography;
using System.Text;

namespace ParallelCheckout.Benchmarks.Scenarios;

/// <summary>A bare repository on the drive under test, and the commits to check out from it.</summary>
internal sealed record Source(string Folder, string To, string From = "")
{
    private const string Branch = "refs/heads/pcheckout-bench";
    private const int SmallSwitchFiles = 160;

    public static Source Copy(string folder, string repository, string? from, string to)
    {
        string target = Git.Text(repository, "rev-parse", "--verify", "--end-of-options", $"{to}^{{commit}}");
        string start = from is null
            ? Git.Text(repository, "rev-list", "--first-parent", "--max-count=1001", target).Split('\n')[^1]
            : Git.Text(repository, "rev-parse", "--verify", "--end-of-options", $"{from}^{{commit}}");
        Git.Text(folder, "clone", "-q", "--bare", "--no-hardlinks", "--", repository, ".");
        return new Source(folder, target, start);
    }

    /// <summary>Two commits, of which the second adds to two files in three.</summary>
    public static Source Generate(string folder, int files)
    {
        string from = Commit(Init(folder), null, Tree(0));
        return new Source(folder, Commit(folder, from, Tree(20)), from);

        IEnumerable<(string, byte[])> Tree(int addedLines) =>
            Enumerable.Range(0, files)
                .Select(
                    i => (SourceText.PathOf(i), SourceText.Lines(i, (10 << (i % 7)) + (i % 3 == 0 ? 0 : addedLines))));
    }

    /// <summary>With every branch and tag, packed as a server keeps it.</summary>
    public static Source CopyHistory(string folder, string repository)
    {
        var source = Copy(folder, repository, from: "HEAD", to: "HEAD");
        Git.Text(folder, "repack", "-adq");
        return source;
    }

    /// <summary>Each commit adds to three files, some of which change far more often than others.</summary>
    public static Source GenerateHistory(string folder, int commits)
    {
        var random = new Random(1);
        int[] lines = [.. Enumerable.Range(0, Math.Max(commits / 4, 3)).Select(i => 10 << (i % 7))];
        (string, byte[]) Grow(int i) => (SourceText.PathOf(i), SourceText.Lines(i, lines[i] += 4));
        int AnyFile(int _) => (int)(lines.Length * Math.Pow(random.NextDouble(), 2));
        string tip = Commits(
            Init(folder),
            parent: null,
            Enumerable.Range(1, commits)
                .Select(_ => Enumerable.Range(0, 3).Select(AnyFile).Select(Grow))
                .Prepend(Enumerable.Range(0, lines.Length).Select(Grow)));
        Git.Text(folder, "symbolic-ref", "HEAD", Branch);
        Git.Text(folder, "repack", "-adfq");
        return new Source(folder, tip);
    }

    /// <summary>Files so small that their number is the whole cost.</summary>
    public static Source GenerateTiny(string folder, int files) =>
        new(
            folder,
            Commit(
                Init(folder),
                null,
                Enumerable.Range(0, files).Select(i => (SourceText.PathOf(i), SourceText.Lines(i, 8)))));

    /// <summary>Pointers in the tree, and their content in the LFS store "lfs" inside the repository.</summary>
    public static Source GenerateLfs(string folder, int files)
    {
        var pointers = Enumerable.Range(0, files).Select(i =>
        {
            byte[] content = SourceText.Lines(i, 1000);
            string id = Convert.ToHexStringLower(SHA256.HashData(content));
            File.WriteAllBytes(
                Path.Combine(
                    Directory.CreateDirectory(Path.Combine(folder, "lfs", "objects", id[..2], id[2..4])).FullName, id),
                content);
            return (SourceText.PathOf(i),
                Encoding.ASCII.GetBytes(
                    $"version https://git-lfs.github.com/spec/v1\noid sha256:{id}\nsize {content.Length}\n"));
        });
        return new Source(
            folder, Commit(Init(folder), null, pointers.Prepend((".gitattributes", [.. "*.c filter=lfs -text\n"u8]))));
    }

    /// <summary>The same objects of <see cref="To"/>, each in a file of its own.</summary>
    public Source Unpack(string folder)
    {
        Git.Text(Folder, "update-ref", Branch, To);
        Git.Text(
            Init(folder, ObjectFormat), "-c", $"fetch.unpackLimit={int.MaxValue}", "fetch", "-q", "--no-auto-gc",
            "--no-tags", "--depth=1", "--", Folder, Branch);
        return this with { Folder = folder };
    }

    /// <summary>A repository whose one branch is <see cref="To"/>, packed as a server keeps it.</summary>
    public Source Server(string folder, string[] fetchOptions)
    {
        Git.Text(Folder, "update-ref", Branch, To);
        Git.Text(Init(folder, ObjectFormat), ["fetch", "-q", "--no-tags", .. fetchOptions, Url, $"{Branch}:{Branch}"]);
        Git.Text(folder, "symbolic-ref", "HEAD", Branch);
        Git.Text(folder, "repack", "-adq");
        return this with { Folder = folder };
    }

    public string Url => new Uri(Folder).AbsoluteUri;

    public string ObjectFormat => Git.Text(Folder, "rev-parse", "--show-object-format");

    /// <summary>A new commit that differs from <see cref="To"/> in a few files, spread over the tree.</summary>
    public string Neighbour()
    {
        string[] paths =
        [
            .. Git.Text(Folder, "ls-tree", "-r", To)
                .Split('\n')
                .Where(line => line.StartsWith("100644", StringComparison.Ordinal))
                .Select(line => line.Split('\t')[1])
        ];
        var chosen = paths.Where(path => !path.Contains(".git", StringComparison.Ordinal))
            .Chunk(Math.Max(paths.Length / SmallSwitchFiles, 10));
        return Commit(Folder, To, chosen.Select((chunk, i) => (chunk[0], SourceText.Lines(i, 100))));
    }

    /// <summary>The last of a row of new commits on <see cref="From"/>, which conflict with nothing.</summary>
    public string Topic(int commits) => Commits(
        Folder,
        From,
        Enumerable.Range(0, commits).Select(i => new[] { ($"pcheckout-topic/{i}.c", SourceText.Lines(i, 100)) }));

    private static string Init(string folder, string objectFormat = "sha1")
    {
        Git.Text(folder, "init", "-q", "--bare", "--template=", $"--object-format={objectFormat}");
        return folder;
    }

    private static string Commit(string folder, string? parent, IEnumerable<(string, byte[])> files) =>
        Commits(folder, parent, [files]);

    /// <summary>Returns the last of the row.</summary>
    private static string Commits(string folder, string? parent, IEnumerable<IEnumerable<(string, byte[])>> commits)
    {
        new Command("git", "-c", "fastimport.unpackLimit=0", "fast-import", "--quiet", "--force").Text(folder, input =>
        {
            void Write(string text) => input.Write(Encoding.UTF8.GetBytes(text));
            Write($"reset {Branch}\n{(parent is null ? "" : $"from {parent}\n")}");
            foreach (var files in commits)
            {
                Write($"commit {Branch}\ncommitter Benchmark <benchmark@example.invalid> 1700000000 +0000\n");
                Write("data 6\nBench\n");
                foreach (var (path, content) in files)
                {
                    Write($"M 100644 inline {path}\ndata {content.Length}\n");
                    input.Write(content);
                }
            }
        });
        return Git.Text(folder, "rev-parse", Branch);
    }
}
