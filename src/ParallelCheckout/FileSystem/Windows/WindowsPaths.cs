namespace ParallelCheckout.FileSystem.Windows;

/// <summary>What the spelling of a path tells, without asking the system.</summary>
internal static class WindowsPaths
{
    /// <summary>
    /// The server that opening the path would contact, as <c>\\name</c>, or null. A device path, such as <c>\\?\</c> or
    /// <c>\??\</c> begins, can reach any server in many spellings, so the whole of it stands for one.
    /// </summary>
    public static string? Server(string path)
    {
        string native = path.Replace('/', '\\');
        return native switch
        {
            ['\\', '?', ..] or ['\\', '\\', '?' or '.' or '\\', ..] => native,
            ['\\', '\\', .. var rest] => @"\\" + rest.Split('\\')[0],
            _ => null,
        };
    }
}
