namespace ParallelCheckout.Patterns;

/// <summary>
/// The lines of an ignore or attributes file as git sees them: no BOM, no LF or CRLF, nothing after a NUL.
/// </summary>
internal ref struct RuleLines(ReadOnlySpan<byte> file)
{
    /// <summary>Git ignores a file of this size or more.</summary>
    public const int SizeLimit = 100 << 20;

    private ReadOnlySpan<byte> rest = file.Length >= SizeLimit ? default
        : file.StartsWith(Bom) ? file[Bom.Length..]
        : file;

    public static ReadOnlySpan<byte> Bom => "\uFEFF"u8;

    public ReadOnlySpan<byte> Current { get; private set; }

    public bool MoveNext()
    {
        if (rest.IsEmpty)
        {
            return false;
        }

        int end = rest.IndexOf((byte)'\n');
        var line = end < 0 ? rest : rest[..end];
        rest = end < 0 ? default : rest[(end + 1)..];
        line = line.EndsWith((byte)'\r') ? line[..^1] : line;
        Current = line.IndexOf((byte)0) is >= 0 and int nul ? line[..nul] : line;
        return true;
    }
}
