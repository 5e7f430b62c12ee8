using System.Text;
using ParallelCheckout.Search.Sources;

namespace ParallelCheckout.Search.Printing;

internal static class FileNames
{
    /// <summary>
    /// A file's name as git shows it: its revision, then its path from the start folder, quoted if need be.
    /// </summary>
    public static byte[] Of(in SearchTarget target, GitPath startFolder, SearchOptions options)
    {
        if (target.Place.Kind == PlaceKind.Blob)
        {
            return Encoding.UTF8.GetBytes(target.Place.Revision!);
        }

        byte[] name = target.Place.FullPath(target.Path).RelativeTo(options.FullNames ? default : startFolder);
        byte[] shown = options.NulSeparated
            ? name
            : CQuoting.Quote(name, highestPlain: options.QuoteNonAscii ? (byte)'~' : byte.MaxValue);
        return target.Place.Revision is { } revision ? [.. Encoding.UTF8.GetBytes($"{revision}:"), .. shown] : shown;
    }
}
