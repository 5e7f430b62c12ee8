using System.Text;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Processes;

/// <summary>
/// The small program that starts a .NET assembly. It holds the assembly's path, relative to itself, as plain text in a
/// field of fixed size, so a copy works in another folder once that text is changed.
/// </summary>
internal static class Launcher
{
    private const int FieldBytes = 1024;

    /// <summary>The content of a launcher that, put in <paramref name="folder"/>, starts the same assembly.</summary>
    public static byte[] CopyFor(string folder, string launcher, string assembly)
    {
        byte[] content = File.ReadAllBytes(launcher);
        string held = Path.GetRelativePath(Path.GetDirectoryName(launcher)!, assembly);
        int field = Math.Max(Find(content, held), Find(content, HostPaths.Slashed(held)));
        if (field < 0)
        {
            throw CheckoutException.Fatal($"'{launcher}' cannot be copied, as it is not the launcher of '{assembly}'.");
        }

        string wanted = Path.GetRelativePath(HostPaths.Real(folder), HostPaths.Real(assembly));
        if (Path.IsPathRooted(wanted) || Encoding.UTF8.GetByteCount(wanted) >= FieldBytes)
        {
            throw CheckoutException.Refused(
                $"No short relative path leads from '{folder}' to '{assembly}'. Choose a folder on the same drive.");
        }

        content.AsSpan(field, FieldBytes).Clear();
        Encoding.UTF8.GetBytes(wanted, content.AsSpan(field));
        return content;
    }

    private static int Find(byte[] content, string path) =>
        content.AsSpan().IndexOf(Encoding.UTF8.GetBytes($"{path}\0\0"));
}
