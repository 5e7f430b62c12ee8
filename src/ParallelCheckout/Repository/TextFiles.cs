using System.Text;

namespace ParallelCheckout.Repository;

/// <summary>The small files of a git directory.</summary>
internal static class TextFiles
{
    /// <summary>Null when there is no such file. Asking first is far cheaper than an exception.</summary>
    public static string? Read(string file)
    {
        if (!File.Exists(file))
        {
            return null;
        }

        // On Windows a reader that shares less fails while git renames the file into place, or makes git fail.
        const FileShare Everything = FileShare.ReadWrite | FileShare.Delete;
        var stream = new FileStream(file, FileMode.Open, FileAccess.Read, Everything, bufferSize: 0);

        // Most are one line long, and a command reads dozens.
        int bufferBytes = (int)Math.Clamp(stream.Length, 1, 1 << 16);

        // Git skips UTF-8's byte order mark, and reads no UTF-16.
        using var reader = new StreamReader(
            stream, Encoding.UTF8, detectEncodingFromByteOrderMarks: false, bufferBytes);
        return reader.ReadToEnd();
    }

    /// <summary>The content without its final line break.</summary>
    public static string? ReadLine(string file) => Read(file)?.TrimEnd('\r', '\n');
}
