using ParallelCheckout.FileSystem.Unix;
using ParallelCheckout.FileSystem.Windows;

namespace ParallelCheckout.FileSystem;

internal enum StorageKind
{
    Solid,
    Rotating,
    Remote,
}

internal static class Storage
{
    /// <summary>What holds the path, or would once it is created. Storage that does not tell counts as solid.</summary>
    public static StorageKind Probe(string absolutePath) => OperatingSystem.IsWindows()
        ? WindowsVolume.Probe(HostPaths.Existing(absolutePath))
        : Kernel.Current.Probe(HostPaths.Existing(absolutePath));
}
