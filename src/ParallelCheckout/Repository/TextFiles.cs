namespace ParallelCheckout.Repository;

/// <summary>The small files of a git directory.</summary>
internal static class TextFiles
{
    /// <summary>Null when there is no such file. Asking first is far cheaper than an exception.</summary>
    public static string? Read(string file) => File.Exists(file) ? File.ReadAllText(file) : null;

    /// <summary>The content without its final line break.</summary>
    public static string? ReadLine(string file) => Read(file)?.TrimEnd('\r', '\n');
}
