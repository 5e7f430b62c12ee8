using System.Buffers;
using System.Text;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Naming;

/// <summary>
/// Finds the paths that only a hostile tree holds: those that lead out of the work tree or into <c>.git</c>.
/// </summary>
internal static class PathSafety
{
    private const string LeavesWorkTree = "it leads out of its folder";
    private const string NamesGitFolder = "it names git's own .git folder";
    private const string LinksGitmodules = "it makes .gitmodules a symbolic link";
    private const byte Backslash = (byte)'\\';

    /// <summary>Why the path may never be written, as a clause ("it ..."), or null.</summary>
    public static string? Fault(GitPath path, EntryMode mode, NameRules rules)
    {
        bool isLink = mode == EntryMode.Symlink;
        bool ntfs = rules.ProtectNtfs || rules.WindowsNames;
        bool splitsAtBackslash = ntfs && path.Span.Contains(Backslash);
        for (var rest = path.Span; ;)
        {
            int end = rest.IndexOf(GitPath.Separator);
            var name = end < 0 ? rest : rest[..end];
            if (name.IsEmpty)
            {
                return "it has an empty name in it";
            }

            // Nearly every name is cleared by its first byte.
            if (name[0] is (byte)'.' or (byte)'g' or (byte)'G' or (byte)'~' or >= 0x80 || splitsAtBackslash)
            {
                bool isLastOfLink = isLink && end < 0;
                string? fault = PlainFault(name, isLink)
                    ?? (rules.ProtectHfs ? HfsFault(name, isLink) : null)
                    ?? (ntfs ? NtfsFault(name, isLastOfLink, rules) : null);
                if (fault is not null)
                {
                    return fault;
                }
            }

            if (end < 0)
            {
                return null;
            }

            rest = rest[(end + 1)..];
        }
    }

    private static string? PlainFault(ReadOnlySpan<byte> name, bool isLink) =>
        name.SequenceEqual("."u8) || name.SequenceEqual(".."u8) ? LeavesWorkTree : ReservedFault(name, isLink);

    private static string? ReservedFault(ReadOnlySpan<byte> name, bool isLink) =>
        Ascii.EqualsIgnoreCase(name, ".git"u8) ? NamesGitFolder
        : isLink && Ascii.EqualsIgnoreCase(name, ".gitmodules"u8) ? LinksGitmodules
        : null;

    /// <summary>HFS+ leaves some invisible code points out when it compares names.</summary>
    private static string? HfsFault(ReadOnlySpan<byte> name, bool isLink)
    {
        Span<byte> visible = stackalloc byte[".gitmodules"u8.Length];
        int length = 0;
        for (; Rune.DecodeFromUtf8(name, out var rune, out int used) == OperationStatus.Done; name = name[used..])
        {
            if (rune.Value is (>= 0x200C and <= 0x200F)
                or (>= 0x202A and <= 0x202E)
                or (>= 0x206A and <= 0x206F)
                or 0xFEFF)
            {
                continue;
            }

            if (!rune.IsAscii || length == visible.Length)
            {
                return null;
            }

            visible[length++] = (byte)rune.Value;
        }

        return ReservedFault(visible[..length], isLink);
    }

    /// <summary>Windows starts a new name after a backslash, so each piece is judged.</summary>
    private static string? NtfsFault(ReadOnlySpan<byte> name, bool isLink, NameRules rules)
    {
        while (true)
        {
            int end = name.IndexOf(Backslash);
            var piece = end < 0 ? name : name[..end];
            var file = FileMeant(piece);
            if (Ascii.EqualsIgnoreCase(file, ".git"u8) || Ascii.EqualsIgnoreCase(file, "git~1"u8))
            {
                return NamesGitFolder;
            }

            if (isLink && (end < 0 || piece.Contains((byte)':')) && MayMeanGitmodules(file))
            {
                return LinksGitmodules;
            }

            if (rules.WindowsNames && piece.SequenceEqual(".."u8))
            {
                return LeavesWorkTree;
            }

            if (end < 0)
            {
                return null;
            }

            name = name[(end + 1)..];
        }
    }

    /// <summary>
    /// What follows a colon is a stream of the file before it, and final dots and spaces are dropped.
    /// </summary>
    private static ReadOnlySpan<byte> FileMeant(ReadOnlySpan<byte> name)
    {
        int colon = name.IndexOf((byte)':');
        return (colon < 0 ? name : name[..colon]).TrimEnd(". "u8);
    }

    /// <summary>
    /// The long name, its first four short names, or the hashed ones, whose number grows into the stem.
    /// </summary>
    private static bool MayMeanGitmodules(ReadOnlySpan<byte> file)
    {
        int tilde = file.IndexOf((byte)'~');
        if (file.Length != 8 || tilde is < 0 or > 6)
        {
            return Ascii.EqualsIgnoreCase(file, ".gitmodules"u8);
        }

        var stem = file[..tilde];
        var number = file[(tilde + 1)..];
        return number[0] != '0'
            && !number.ContainsAnyExceptInRange((byte)'0', (byte)'9')
            && (Ascii.EqualsIgnoreCase(stem, "gi7eba"u8[..tilde])
                || (Ascii.EqualsIgnoreCase(stem, "gitmod"u8) && number[0] <= '4'));
    }
}
