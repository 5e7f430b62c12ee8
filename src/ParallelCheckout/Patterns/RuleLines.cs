namespace ParallelCheckout.Patterns;

/// <summary>The lines of an ignore or attributes file as git sees them: no BOM, no LF or CRLF, nothing after a NUL.</summary>
internal ref struct RuleLines(ReadOnlySpan<byte> file)
{
    private ReadOnlySpan<byte> rest = file.StartsWith("\uFEFF"u8) ? file["\uFEFF"u8.Length..] : file;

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
