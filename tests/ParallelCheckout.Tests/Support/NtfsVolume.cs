[assembly: AssemblyFixture(typeof(NtfsVolume))]

namespace ParallelCheckout.Tests.Support;

/// <summary>
/// A real NTFS image, mounted on first use so that it ignores case and refuses Windows' bad names.
/// The driver lists every name in lower case and makes up no 8.3 names.
/// </summary>
public sealed class NtfsVolume : IDisposable
{
    private readonly Lazy<string> scratch = new(Mount);
    private int folders;

    public void Dispose()
    {
        if (scratch.IsValueCreated)
        {
            // Lazily, as a pack may still be mapped.
            Run("umount", scratch.Value, "-l", "mount");
        }
    }

    /// <summary>Gives a file the short name that Windows would.</summary>
    internal static void SetShortName(TestRepo repo, string path, string alias) =>
        Run(Needs.Program("setfattr"), repo.Root, "-h", "-n", "system.ntfs_dos_name", "-v", alias, path);

    internal TestRepo NewFolder() =>
        TestRepo.Existing(Directory.CreateDirectory(
            Path.Combine(Scratch(), "mount", $"{Interlocked.Increment(ref folders)}")).FullName);

    /// <summary>The volume's table of upper-case letters, by UTF-16 unit.</summary>
    internal byte[] ReadUpCase() => Run("ntfscat", Scratch(), "blank", "$UpCase").OutputBytes;

    private static string Mount()
    {
        string folder = Sandbox.NewFolder();
        Run("truncate", folder, "-s", "256M", "blank");
        Run("mkntfs", folder, "-FQq", "blank");
        Run("cp", folder, "--sparse=always", "blank", "image");
        Directory.CreateDirectory(Path.Combine(folder, "mount"));
        Run("lowntfs-3g", folder, "-o", "ignore_case,windows_names", "image", "mount");
        return folder;
    }

    private static RunResult Run(string program, string folder, params string[] arguments) =>
        RunResult.Of(program, folder, arguments).AssertSuccess();

    private string Scratch()
    {
        Needs.Unix();
        Needs.Root();
        Needs.Program("lowntfs-3g");
        Needs.That(File.Exists("/dev/fuse"), "FUSE");
        return scratch.Value;
    }
}
