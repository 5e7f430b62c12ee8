using System.Text.Json;

namespace ParallelCheckout.Naming;

/// <summary>
/// Why a path cannot be written under its own name. Faults of the name itself come first, mildest first.
/// </summary>
internal enum NameFault : byte
{
    None,
    FinalDotOrSpace,
    ReservedName,
    ForbiddenCharacter,
    NotUnicode,
    NameTooLong,

    /// <summary>The volume refused a name that no rule foresaw.</summary>
    RefusedName,
    CaseCollision,
    ShortNameCollision,

    /// <summary>
    /// The volume takes two names for one by a rule of its own, as macOS does with composed and decomposed letters.
    /// </summary>
    NameCollision,

    /// <summary>The name is fine, but the entry is a link whose target no link can have.</summary>
    LinkTarget,

    /// <summary>The name is usable again, but holds content that is not the entry's.</summary>
    Occupied,
}

internal static class NameFaults
{
    /// <summary>Whether git for Windows drops such a path from the index whenever it rebuilds it.</summary>
    public static bool IsInvalidName(this NameFault fault) => fault is > NameFault.None and <= NameFault.RefusedName;

    public static bool IsCollision(this NameFault fault) =>
        fault is >= NameFault.CaseCollision and <= NameFault.NameCollision;

    /// <summary>Of two names that collide, "stage all" in libgit2 drops either.</summary>
    public static bool MayBeDropped(this NameFault fault) => fault.IsInvalidName() || fault.IsCollision();

    /// <summary>Whether NTFS can store the name although most Windows programs cannot open it.</summary>
    public static bool CanBeForced(this NameFault fault) =>
        fault is NameFault.FinalDotOrSpace or NameFault.ReservedName;

    /// <summary>The word for reports and the list of skipped paths, so no member may be renamed.</summary>
    public static string Code(this NameFault fault) => JsonNamingPolicy.KebabCaseLower.ConvertName(fault.ToString());

    /// <summary>The reason as a clause. <paramref name="holder"/> is the path that won a collision.</summary>
    public static string Describe(this NameFault fault, GitPath holder) => fault switch
    {
        NameFault.FinalDotOrSpace => "Windows drops a final dot or space from a name",
        NameFault.ReservedName => "Windows reserves the name for a device",
        NameFault.ForbiddenCharacter => "Windows allows no control character and none of < > : \" \\ | ? * in a name",
        NameFault.NotUnicode => "the name is not UTF-8, so it has no spelling on Windows",
        NameFault.NameTooLong => $"Windows allows {WindowsNames.MaxNameLength} characters in one name",
        NameFault.RefusedName => "the volume does not accept the name",
        NameFault.CaseCollision => $"it differs only in case from '{holder.ToString()}'",
        NameFault.ShortNameCollision => $"it clashes with the 8.3 short name of '{holder.ToString()}'",
        NameFault.NameCollision => $"the volume takes it for the same name as '{holder.ToString()}'",
        NameFault.LinkTarget => "it is committed as a symbolic link, and its target is empty or too long for one",
        NameFault.Occupied => "something else is stored under its name",
        _ => throw new ArgumentOutOfRangeException(nameof(fault)),
    };
}
