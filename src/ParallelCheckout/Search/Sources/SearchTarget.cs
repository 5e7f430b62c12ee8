using System.Text;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Search.Sources;

internal enum PlaceKind
{
    /// <summary>The work tree, the index or a commit: paths start at the top, so attributes apply.</summary>
    Whole,

    /// <summary>A tree that was named for itself, and may be any folder.</summary>
    Tree,

    /// <summary>One blob, which is shown by the name that it was given.</summary>
    Blob,
}

/// <summary>
/// What many targets share. The revision is as the user wrote it; null for the work tree and the index.
/// </summary>
internal sealed record SearchPlace(
    SearchedRepository Repository, PlaceKind Kind = PlaceKind.Whole, string? Revision = null)
{
    /// <summary>The path from the top of the outermost repository.</summary>
    public GitPath FullPath(GitPath path) => Repository.Folder.IsRoot ? path : Repository.Folder.Child(path.Span);
}

/// <summary>One file to search: a blob, or with no id the file in the work tree.</summary>
internal readonly record struct SearchTarget(SearchPlace Place, GitPath Path, ObjectId Id = default)
{
    /// <summary>The length that the index remembers of the file; 0 if it knows none.</summary>
    public uint StagedLength { get; init; }

    public FileRules Rules() => Place.Repository.Rules.For(Place.Kind == PlaceKind.Tree ? default : Path);

    /// <summary>As git shows it: the revision, then the path from the start folder, quoted if need be.</summary>
    public byte[] Name(GitPath startFolder, SearchOptions options)
    {
        if (Place.Kind == PlaceKind.Blob)
        {
            return Encoding.UTF8.GetBytes(Place.Revision!);
        }

        byte[] name = Place.FullPath(Path).RelativeTo(options.FullNames ? default : startFolder);
        byte[] shown = options.NulSeparated
            ? name
            : CQuoting.Quote(name, highestPlain: options.QuoteNonAscii ? (byte)'~' : byte.MaxValue);
        return Place.Revision is { } revision ? [.. Encoding.UTF8.GetBytes($"{revision}:"), .. shown] : shown;
    }
}
