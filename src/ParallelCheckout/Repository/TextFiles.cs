using System.Text;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Repository;

/// <summary>The small files of a git directory.</summary>
internal static class TextFiles
{
    /// <summary>Null when there is no such file. Like git, it skips a byte order mark, and reads no UTF-16.</summary>
    public static string? Read(string file) => OwnFiles.Read(file) is { } content
        ? Encoding.UTF8.GetString(content.AsSpan(content is [0xEF, 0xBB, 0xBF, ..] ? 3 : 0))
        : null;

    /// <summary>The content without its final line break.</summary>
    public static string? ReadLine(string file) => Read(file)?.TrimEnd('\r', '\n');
}
