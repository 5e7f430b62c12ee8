using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;

namespace ParallelCheckout.WorkTree;

/// <summary>One worker's access to both the files and the objects.</summary>
internal sealed class FileReader(IWorkTree shared, ObjectStore store) : IDisposable
{
    private ObjectReader? objects;

    public IWorkTree Files { get; } = shared.Fork();

    public ObjectReader Objects => objects ??= store.NewReader();

    public void Dispose()
    {
        Files.Dispose();
        objects?.Dispose();
    }
}
