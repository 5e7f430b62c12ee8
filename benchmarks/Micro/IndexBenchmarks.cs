using BenchmarkDotNet.Attributes;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Benchmarks.Micro;

/// <summary>An index with as many entries as that of Linux.</summary>
public class IndexBenchmarks
{
    private readonly IndexEntry[] entries =
    [
        .. Enumerable.Range(0, 87_000)
            .Select(i => new IndexEntry
            {
                Path = GitPath.From(SourceText.PathOf(i)),
                Mode = EntryMode.File,
                Id = ObjectFormat.Sha1.EmptyBlob
            })
    ];
    private string file = "";

    [Params(2, 4)]
    public int Version { get; set; }

    [GlobalSetup]
    public void CreateFile()
    {
        file = Path.GetTempFileName();
        using var stream = File.Create(file);
        WriteTo(stream);
    }

    [GlobalCleanup]
    public void DeleteFile() => File.Delete(file);

    [Benchmark]
    public int Read() => IndexReader.Read(
        file, ObjectFormat.Sha1, () => throw new InvalidOperationException("The index is not sparse.")).Entries.Length;

    [Benchmark]
    public void Write() => WriteTo(Stream.Null);

    private void WriteTo(Stream stream) =>
        IndexWriter.Write(
            stream,
            entries,
            null,
            new GitIndex { Version = Version },
            ResolveUndo.Clear,
            GitConfig.Of(),
            ObjectFormat.Sha1);
}
