namespace ParallelCheckout.Index;

/// <summary>Sizes, offsets and bits of the index file: https://git-scm.com/docs/gitformat-index</summary>
internal static class IndexLayout
{
    public const int OldestVersion = 2;

    /// <summary>Adds a second word of flags to the entries that need one.</summary>
    public const int ExtendedVersion = 3;

    /// <summary>Stores each path as its difference from the one before, without padding.</summary>
    public const int CompressedVersion = 4;

    public const int Word = sizeof(uint);
    public const int HeaderLength = 3 * Word;
    public const int ExtensionHeaderLength = 2 * Word;

    public const int ChangedOffset = 0;
    public const int ModifiedOffset = ChangedOffset + (2 * Word);
    public const int DeviceOffset = ModifiedOffset + (2 * Word);
    public const int InodeOffset = DeviceOffset + Word;
    public const int ModeOffset = InodeOffset + Word;
    public const int UserOffset = ModeOffset + Word;
    public const int GroupOffset = UserOffset + Word;
    public const int SizeOffset = GroupOffset + Word;
    public const int IdOffset = SizeOffset + Word;
    public const int FlagsLength = sizeof(ushort);

    public const int AssumeUnchangedFlag = 0x8000;
    public const int ExtendedFlag = 0x4000;
    public const int StageShift = 12;
    public const int StageMask = 3;

    /// <summary>Also stands for every greater length.</summary>
    public const int PathLengthMask = 0xFFF;

    public const int SkipWorktreeFlag = 0x4000;
    public const int IntentToAddFlag = 0x2000;

    public static ReadOnlySpan<byte> Signature => "DIRC"u8;

    public static ReadOnlySpan<byte> CacheTreeName => "TREE"u8;

    public static ReadOnlySpan<byte> ResolveUndoName => "REUC"u8;

    public static ReadOnlySpan<byte> UntrackedName => "UNTR"u8;

    public static ReadOnlySpan<byte> MonitorName => "FSMN"u8;

    public static ReadOnlySpan<byte> SplitName => "link"u8;

    public static ReadOnlySpan<byte> SparseName => "sdir"u8;

    /// <summary>Before version 4, one to eight NULs bring an entry to a multiple of eight bytes.</summary>
    public static int Padded(int entryLength) => (entryLength + 8) & ~7;
}
