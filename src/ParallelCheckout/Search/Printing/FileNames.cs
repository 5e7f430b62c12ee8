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

        var path = target.Place.FullPath(target.Path);
        var name = new List<byte>();
        var folder = options.FullNames ? default : startFolder;
        for (; !path.IsInside(folder); folder = folder.Parent)
        {
            name.AddRange("../"u8);
        }

        name.AddRange(path.Span[(folder.IsRoot ? 0 : folder.Length + 1)..]);
        byte[] shown = options.NulSeparated
            ? [.. name]
            : CQuoting.Quote([.. name], highestPlain: options.QuoteNonAscii ? (byte)'~' : byte.MaxValue);
        return target.Place.Revision is { } revision ? [.. Encoding.UTF8.GetBytes($"{revision}:"), .. shown] : shown;
    }
}
