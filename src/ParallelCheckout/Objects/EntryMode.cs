namespace ParallelCheckout.Objects;

/// <summary>The modes that trees and the index hold, with git's values (100644 octal and so on).</summary>
internal enum EntryMode : ushort
{
    /// <summary>No entry.</summary>
    None = 0,
    Tree = 0x4000,
    File = 0x81A4,
    Executable = 0x81ED,
    Symlink = 0xA000,
    Submodule = 0xE000,
}

internal static class EntryModes
{
    public static bool IsFile(this EntryMode mode) => mode is EntryMode.File or EntryMode.Executable;

    /// <summary>Old trees hold modes such as 100664; only the type and the owner's execute bit count.</summary>
    public static EntryMode Canonical(uint raw) => (raw & 0xF000) switch
    {
        0x8000 => (raw & 0x40) != 0 ? EntryMode.Executable : EntryMode.File,
        0xA000 => EntryMode.Symlink,
        0x4000 => EntryMode.Tree,
        _ => EntryMode.Submodule,
    };
}
