namespace ParallelCheckout.Repository.Transport;

/// <summary>The addresses of repositories (git-clone(1), "Git URLs").</summary>
internal static class Urls
{
    /// <summary>"file" for a plain path, and "ssh" for the host:path form.</summary>
    public static string Protocol(string url)
    {
        int colon = url.IndexOf(':');
        return colon < 0 || url.AsSpan(0, colon).Contains('/') || Path.IsPathRooted(url) ? "file"
            : url.AsSpan(colon) is [':', '/', '/', ..] or [':', ':', ..] ? url[..colon]
            : "ssh";
    }

    public static bool IsPath(string url) =>
        Protocol(url) == "file" && !url.StartsWith("file://", StringComparison.Ordinal);

    /// <summary>The URL without a user name and password, for messages and reflogs.</summary>
    public static string Anonymous(string url)
    {
        int host = url.IndexOf("://", StringComparison.Ordinal) is >= 0 and var scheme ? scheme + 3 : 0;
        int at = url[host..].Split('/')[0].LastIndexOf('@');
        return IsPath(url) || at < 0 ? url : url.Remove(host, at + 1);
    }

    /// <summary>Any text, with the user names and passwords taken out of the URLs in it.</summary>
    public static string WithoutCredentials(string text) => string.Join(
        ' ', text.Split(' ').Select(word => word.Contains("://", StringComparison.Ordinal) ? Anonymous(word) : word));

    /// <summary>The name that a clone gets when it is given none; empty when the URL suggests none.</summary>
    public static string FolderName(string url)
    {
        string rest = Anonymous(url).Split("://", 2)[^1].Replace(Path.DirectorySeparatorChar, '/').TrimEnd('/', ' ');
        rest = Without(rest, "/.git").TrimEnd('/');
        if (!rest.Contains('/') && rest.Split(':') is [var host, var port] && port.All(char.IsAsciiDigit))
        {
            rest = host;
        }

        return Without(
            rest[(rest.LastIndexOfAny(['/', ':']) + 1)..],
            rest.EndsWith(".bundle", StringComparison.Ordinal) ? ".bundle" : ".git");
    }

    /// <summary>
    /// Resolves a submodule's "./x" or "../x" against its superproject's URL. Null when it climbs out of that.
    /// </summary>
    public static string? Resolve(string url, string parent)
    {
        if (url is not (['.', '/', ..] or ['.', '.', '/', ..]))
        {
            return url;
        }

        parent = parent.TrimEnd('/');
        char separator = '/';
        for (; url is ['.', '/', ..] or ['.', '.', '/', ..]; url = url[(url.IndexOf('/') + 1)..])
        {
            if (url[1] == '.')
            {
                // Past the host, the rest of the text could name another one.
                int end = parent.LastIndexOf('/') is >= 0 and var slash ? slash : parent.LastIndexOf(':');
                if (end < 0 || parent[..end].EndsWith(":/", StringComparison.Ordinal))
                {
                    return null;
                }

                (separator, parent) = (parent[end], parent[..end]);
            }
        }

        return parent + separator + url.TrimEnd('/');
    }

    private static string Without(string text, string end) =>
        text.EndsWith(end, StringComparison.Ordinal) ? text[..^end.Length] : text;
}
