namespace ParallelCheckout.Naming;

/// <summary>The lengths, in bytes, that the target of a symbolic link can have.</summary>
internal static class LinkTargets
{
    /// <summary>The limit of XFS and macOS. Between this and <see cref="Longest"/>, only trying tells.</summary>
    public const int LongestEverywhere = 1023;

    /// <summary>The limit of Linux, and about that of a reparse point.</summary>
    public const int Longest = 4095;

    public static bool IsPossible(long length) => length is > 0 and <= Longest;
}
