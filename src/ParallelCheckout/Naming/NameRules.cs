namespace ParallelCheckout.Naming;

/// <summary>Which names a volume can hold and tell apart. A value, so that Windows' rules run on any system.</summary>
internal sealed record NameRules
{
    public static NameRules Windows { get; } = new() { WindowsNames = true, IgnoresCase = true };

    /// <summary>
    /// Device names, some characters and a final dot or space are out, and a file may answer to an 8.3 name too.
    /// </summary>
    public bool WindowsNames { get; init; }

    public bool IgnoresCase { get; init; }

    /// <summary>
    /// Refuses NTFS's spellings of <c>.git</c> on other volumes too, as <c>core.protectNTFS</c> does.
    /// </summary>
    public bool ProtectNtfs { get; init; } = true;

    /// <summary>Refuses HFS+'s spellings of <c>.git</c>, as <c>core.protectHFS</c> does.</summary>
    public bool ProtectHfs { get; init; }
}
