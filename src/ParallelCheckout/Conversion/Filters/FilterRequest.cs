using ParallelCheckout.Objects;

namespace ParallelCheckout.Conversion.Filters;

internal enum FilterDirection
{
    /// <summary>From the repository to the disk.</summary>
    Smudge,
    Clean,
}

/// <summary>One file's trip through a filter. The blob id is None where there is no blob yet.</summary>
internal sealed class FilterRequest(FilterDirection direction, GitPath path, ObjectId blob)
{
    public FilterDirection Direction => direction;

    public GitPath Path => path;

    public ObjectId Blob => blob;

    /// <summary>Lets a filter process delay the file, and takes its content then.</summary>
    public Action<Blob>? DeliverLater { get; init; }

    public bool IsDelayed { get; set; }
}

internal static class FilterDirections
{
    /// <summary>The name in the configuration and in the protocol.</summary>
    public static string Word(this FilterDirection direction) =>
        direction == FilterDirection.Smudge ? "smudge" : "clean";
}
