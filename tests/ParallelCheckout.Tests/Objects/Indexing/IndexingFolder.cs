using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Objects.Indexing;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Tests.Objects.Indexing;

/// <summary>A pack folder for our indexer, with git's beside it.</summary>
internal sealed class IndexingFolder : IDisposable
{
    private readonly TestRepo scratch = TestRepo.Empty();

    public int Workers { get; init; } = 3;

    public long? CacheBytes { get; init; }

    public bool IsSelfContained { get; init; } = true;

    public string Path => scratch.Root;

    public string[] Files => [.. Directory.GetFiles(Path).Order(StringComparer.Ordinal)];

    public PackIndexer Start(Stream source, ObjectFormat format, CancellationToken cancellation = default) =>
        new(
            source,
            Path,
            format,
            new WorkerPool(Workers, StorageKind.Solid, cancellation),
            IsSelfContained,
            WritePolicy.Default,
            CacheBytes);

    public ObjectId Index(Stream source, ObjectFormat format)
    {
        using var indexer = Start(source, format);
        return indexer.Finish(new PackCompanions());
    }

    public ObjectId Index(SentPack pack) => Index(new MemoryStream(pack.ToBytes()), pack.Format);

    public void AssertRefused(byte[] pack, string mention)
    {
        var failure = Assert.Throws<CheckoutException>(() => Index(new MemoryStream(pack), ObjectFormat.Sha1));
        Assert.Contains(mention, failure.Message, StringComparison.Ordinal);
        Assert.Empty(Files);
    }

    /// <summary>Has git index the pack that we have stored, and compares.</summary>
    public void AssertAsGit(ObjectId name, ObjectFormat format)
    {
        string ours = scratch.PathOf($"pack-{name}"), theirs = scratch.PathOf("../git");
        string hash = format == ObjectFormat.Sha1 ? "sha1" : "sha256";
        string printed =
            scratch.GitText(
                "index-pack", "--rev-index", $"--object-format={hash}", "-o", $"{theirs}.idx", $"{ours}.pack");

        Assert.Equal(printed, name.ToString());
        Assert.Equal([$"{ours}.idx", $"{ours}.pack", $"{ours}.rev"], Files);
        Assert.Equal(File.ReadAllBytes($"{theirs}.idx"), File.ReadAllBytes($"{ours}.idx"));
        Assert.Equal(File.ReadAllBytes($"{theirs}.rev"), File.ReadAllBytes($"{ours}.rev"));
    }

    public void Dispose() => scratch.Dispose();
}
