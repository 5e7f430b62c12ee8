namespace ParallelCheckout;

/// <summary>A path that stays in the index but was not written.</summary>
/// <param name="Path">The path, relative to the work tree.</param>
/// <param name="Reason">A stable code, such as <c>reserved-name</c> or <c>case-collision</c>.</param>
/// <param name="Detail">The reason in words.</param>
public sealed record SkippedPath(string Path, string Reason, string Detail);

/// <summary>A hook that has run.</summary>
/// <param name="Name">Its event, such as <c>post-checkout</c>.</param>
/// <param name="ExitCode">0 if it succeeded.</param>
public sealed record HookResult(string Name, int ExitCode);

/// <summary>What a command did to the work tree, or on a dry run would do.</summary>
public sealed class CheckoutReport
{
    internal CheckoutReport()
    {
    }

    /// <summary>Files and links written.</summary>
    public long FilesWritten { get; internal set; }

    /// <summary>Files and links removed and not written again.</summary>
    public long FilesRemoved { get; internal set; }

    /// <summary>Bytes written to the work tree.</summary>
    public long BytesWritten { get; internal set; }

    /// <summary>The paths that the volume cannot hold.</summary>
    public IReadOnlyList<SkippedPath> Skipped { get; internal set; } = [];

    /// <summary>The paths that the command left unmerged, sorted.</summary>
    public IReadOnlyList<string> Conflicts { get; internal set; } = [];

    /// <summary>Null unless the command is one of the history commands.</summary>
    public HistoryOutcome? Outcome { get; internal set; }

    /// <summary>The hooks that pcheckout ran, in order. One that fails after the work is done throws nothing.</summary>
    public IReadOnlyList<HookResult> Hooks { get; internal set; } = [];

    /// <summary>
    /// What the user should be told, such as that a commit was left on no branch, or where a file was moved aside.
    /// </summary>
    public IReadOnlyList<string> Warnings { get; internal set; } = [];

    /// <summary>The last 64 KiB of what hooks, filters and git printed.</summary>
    public string ProgramOutput { get; internal set; } = "";

    /// <summary>The most workers that ran at once.</summary>
    internal int Workers { get; set; } = 1;

    /// <summary>Why that many, in words.</summary>
    internal string WorkersReason { get; set; } = "";

    internal string ObjectStorage { get; set; } = "";

    internal string WorkTreeStorage { get; set; } = "";

    /// <summary>Time in which no pool was running: the part that more cores cannot shorten.</summary>
    internal TimeSpan SerialTime { get; set; }

    internal List<PhaseTime> Phases { get; } = [];

    /// <summary>Files that <c>resume</c> or <c>abort</c> moved aside, by their new location.</summary>
    internal List<string> Saved { get; } = [];

    /// <summary>Null unless the command is a clone.</summary>
    internal DownloadReport? Download { get; set; }

    /// <summary>The exit code of the program that halted the command, if one did.</summary>
    internal int? HaltedWith { get; set; }

    /// <summary>Paths that were to be removed and could not be, where that does not fail the command.</summary>
    internal long FilesLeft { get; set; }

    /// <summary>Adds what was done in the submodule at <paramref name="folder"/>.</summary>
    internal void Include(GitPath folder, CheckoutReport inner)
    {
        FilesWritten += inner.FilesWritten;
        FilesRemoved += inner.FilesRemoved;
        BytesWritten += inner.BytesWritten;
        Skipped =
        [
            .. Skipped,
            .. inner.Skipped.Select(
                skipped => folder.IsRoot ? skipped : skipped with { Path = $"{folder.ToText()}/{skipped.Path}" })
        ];
        Saved.AddRange(inner.Saved);
    }
}

/// <param name="WhyNotOnePass">Null when the pack came to our own indexer.</param>
/// <param name="FilesWrittenEarly">Those written before the pack had ended.</param>
internal sealed record DownloadReport(string? WhyNotOnePass, long FilesWrittenEarly);

internal sealed record PhaseTime(string Name, TimeSpan Elapsed);
