using System.IO.MemoryMappedFiles;
using Microsoft.Win32.SafeHandles;

namespace ParallelCheckout.Objects;

/// <summary>A whole file, mapped for reading. The handle stays the caller's, who may close it.</summary>
internal sealed unsafe class MappedBytes : IDisposable
{
    private readonly MemoryMappedViewAccessor view;
    private readonly byte* start;

    public MappedBytes(SafeFileHandle file)
    {
        using var mapping = MemoryMappedFile.CreateFromFile(
            file, null, 0, MemoryMappedFileAccess.Read, HandleInheritability.None, leaveOpen: true);
        view = mapping.CreateViewAccessor(0, 0, MemoryMappedFileAccess.Read);
        view.SafeMemoryMappedViewHandle.AcquirePointer(ref start);
    }

    public byte* Start => start;

    public void Dispose()
    {
        view.SafeMemoryMappedViewHandle.ReleasePointer();
        view.Dispose();
    }
}
