using ParallelCheckout.Naming;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Execution.Names;

/// <summary>
/// Git drops an entry with an invalid name whenever it rebuilds the index, and a merge then commits the deletion.
/// This hook refuses such a commit. It is a <c>prepare-commit-msg</c> hook because cherry-pick, revert and
/// <c>--no-verify</c> pass the others by, and it needs only sh and git, so it works once pcheckout is gone.
/// </summary>
internal static class CommitGuard
{
    public const string ReleaseVariable = "PCHECKOUT_ALLOW_DELETE";

    private const string Event = "prepare-commit-msg";
    private const string Name = "pcheckout-guard";
    private const string EventKey = $"hook.{Name}.event";
    private const string CommandKey = $"hook.{Name}.command";
    private const string ScriptPath = "pcheckout/guard";
    private const string Signature = "#!/bin/sh\n# pcheckout's guard.";

    private const string Script = $$"""
        {{Signature}} It goes away with the last skipped path.
        list=$(git rev-parse --git-path {{SkipList.RelativePath}}) || exit 1
        [ -f "$list" ] && git rev-parse -q --verify HEAD >/dev/null || exit 0
        deleted=$(git -c core.quotePath=true diff-index --cached --name-only --diff-filter=D HEAD --) || exit 1
        [ -n "$deleted" ] || exit 0
        tab=$(printf '\t')
        nl='
        '
        lost= released=
        while IFS=$tab read -r state reason path holder; do
            case $reason in "" | *-collision | occupied) continue ;; esac
            case $nl$deleted$nl in *"$nl$path$nl"*)
                lost="$lost    $path$nl"
                released="${released}released$tab$reason$tab$path$tab$nl" ;;
            esac
        done <"$list"
        [ -n "$lost" ] || exit 0
        if [ "${{ReleaseVariable}}" = 1 ]; then
            printf %s "$released" >>"$list"
            exit
        fi
        printf '%s\n' >&2 \
            "error: this commit would delete paths that pcheckout skipped. Git drops such names from the index unasked:" \
            "${lost}To keep them, run 'pcheckout doctor --fix' and commit again." \
            "To delete them on purpose, commit with {{ReleaseVariable}}=1 in the environment."
        exit 1

        """;

    public enum Place
    {
        /// <summary>Git is too old to take hooks from its configuration, and the hook file is not ours to write.</summary>
        None,
        Configuration,
        HookFile,
    }

    public static bool IsInstalled(IRepository repository) =>
        (repository.Config.Get(EventKey) == Event && File.Exists(Path.Join(repository.Layout.CommonDirectory, ScriptPath)))
        || (UsesOwnHooks(repository) && IsOurs(HookFile(repository)));

    /// <summary>Where <see cref="Install"/> can put the guard. This changes nothing.</summary>
    public static Place FindPlace(IRepository repository) =>
        GitRunsConfiguredHooks(repository) ? Place.Configuration
        : UsesOwnHooks(repository) && (!Path.Exists(HookFile(repository)) || IsOurs(HookFile(repository))) ? Place.HookFile
        : Place.None;

    public static void Install(IRepository repository, Place place)
    {
        if (place == Place.HookFile)
        {
            WriteScript(HookFile(repository));
        }
        else if (place == Place.Configuration)
        {
            // Git refuses an event without a command, so the event is set last and removed first.
            WriteScript(Path.Join(repository.Layout.CommonDirectory, ScriptPath));
            repository.SetConfig(CommandKey, $"sh \"$(git rev-parse --git-common-dir)/{ScriptPath}\"");
            repository.SetConfig(EventKey, Event);
        }
    }

    /// <summary>All work trees share the hook, so it stays while any of them lists an invalid name.</summary>
    public static void RemoveIfUnneeded(IRepository repository)
    {
        string common = repository.Layout.CommonDirectory;
        string linked = Path.Join(common, "worktrees");
        string[] gitDirectories = [common, .. Directory.Exists(linked) ? Directory.GetDirectories(linked) : []];
        if (gitDirectories.Any(folder => SkipList.Read(folder).Values.Any(skip => skip.Fault.IsInvalidName())))
        {
            return;
        }

        if (repository.Config.Get(CommandKey) is not null)
        {
            repository.SetConfig(EventKey, null);
            repository.SetConfig(CommandKey, null);
        }

        foreach (string script in new[] { Path.Join(common, ScriptPath), HookFile(repository) }.Where(IsOurs))
        {
            File.Delete(script);
        }
    }

    /// <summary>Asks git rather than its version number, as vendors backport.</summary>
    private static bool GitRunsConfiguredHooks(IRepository repository) => Programs.Find("git") is not null
        && ChildProcess.Run(Programs.Git(repository, "-c", $"{EventKey}={Event}", "-c", $"{CommandKey}=true", "hook", "list", Event)).Lines.Contains(Name);

    /// <summary>A folder named by <c>core.hooksPath</c> is shared with other repositories or is itself under version control.</summary>
    private static bool UsesOwnHooks(IRepository repository) => repository.Config.Get("core.hooksPath") is null;

    private static string HookFile(IRepository repository) => Path.Join(repository.Layout.CommonDirectory, "hooks", Event);

    private static bool IsOurs(string script) => TextFiles.Read(script)?.StartsWith(Signature, StringComparison.Ordinal) == true;

    private static void WriteScript(string file)
    {
        string draft = $"{file}.new";
        Directory.CreateDirectory(Path.GetDirectoryName(file)!);
        File.WriteAllText(draft, Script.ReplaceLineEndings("\n"));
        if (!OperatingSystem.IsWindows())
        {
            File.SetUnixFileMode(draft, File.GetUnixFileMode(draft) | UnixFileMode.UserExecute | UnixFileMode.GroupExecute | UnixFileMode.OtherExecute);
        }

        File.Move(draft, file, overwrite: true);
    }
}
