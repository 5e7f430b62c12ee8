namespace ParallelCheckout.Cli.Commands;

/// <summary>
/// Git's flags that ask for what a command does anyway, whatever the settings. Clients add them, and all that one can
/// do is take back an earlier opposite.
/// </summary>
internal static class DefaultFlags
{
    private const string OfSwitch = "--overwrite-ignore --no-detach --no-force --no-ignore-other-worktrees";
    private const string OfPaths = "--no-patch --no-ignore-skip-worktree-bits --no-pathspec-file-nul";
    private const string OfMerge = "--no-verbose --no-allow-unrelated-histories --no-compact-summary";

    /// <summary>The flag that <paramref name="flag"/> takes back, or null if it is none of these.</summary>
    public static string? Opposite(string command, string flag) =>
        flag != "--no-quiet" && !Of(command).Split(' ').Contains(flag) ? null
        : flag is "-v" or "--verbose" ? "--quiet"
        : flag.StartsWith("--no-", StringComparison.Ordinal) ? $"--{flag["--no-".Length..]}"
        : $"--no-{flag[2..]}";

    private static string Of(string command) => command switch
    {
        "clone" => "-v --verbose --no-verbose --checkout --hardlinks --tags --no-bare --no-mirror --no-shared "
            + "--no-dissociate --no-sparse --no-shallow-submodules --no-remote-submodules",
        "checkout" => $"{OfSwitch} {OfPaths}",
        "switch" => OfSwitch,
        "restore" => $"--no-ignore-unmerged {OfPaths}",
        "submodule" => "-v --verbose --recommend-shallow",
        "clean" => "--no-dry-run --no-force --no-interactive",
        "worktree" => "--no-detach --no-force --no-lock --no-orphan",
        "stash" => "--no-patch --no-staged",
        "merge" => $"-v --verbose {OfMerge} --overwrite-ignore",
        "pull" => $"{OfMerge} --no-force --no-set-upstream --no-append --no-keep --no-dry-run",
        "rebase" => "--no-verbose --ff --no-force-rebase --no-keep-base --no-exec --no-root --no-ignore-whitespace "
            + "--no-committer-date-is-author-date --no-reset-author-date --no-ignore-date --allow-empty-message",
        "cherry-pick" => "--commit --no-ff --no-allow-empty --no-allow-empty-message --no-keep-redundant-commits",
        "revert" => "--commit",
        _ => "",
    };
}
