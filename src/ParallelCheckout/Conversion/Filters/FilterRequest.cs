using ParallelCheckout.Objects;

namespace ParallelCheckout.Conversion.Filters;

internal enum FilterDirection
{
    /// <summary>From the repository to the disk.</summary>
    Smudge,
    Clean,
}

/// <summary>One file's trip through a filter. The blob id is None where there is no blob yet.</summary>
internal sealed record FilterRequest(FilterDirection Direction, GitPath Path, ObjectId Blob = default)
{
    /// <summary>The direction's name in the configuration and in the protocol.</summary>
    public string Command => Direction == FilterDirection.Smudge ? "smudge" : "clean";

    /// <summary>Lets a filter process delay the file, and takes its content then.</summary>
    public Action<Blob>? DeliverLater { get; init; }

    public bool IsDelayed { get; set; }
}
