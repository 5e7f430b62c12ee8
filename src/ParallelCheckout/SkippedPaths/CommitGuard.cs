using System.Globalization;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Hooks;

namespace ParallelCheckout.SkippedPaths;

/// <summary>
/// Git drops an entry with an invalid name whenever it rebuilds the index, and a merge then commits the deletion.
/// This installs, renews and removes the hooks that refuse such a commit or stash.
/// </summary>
internal static class CommitGuard
{
    public const string ReleaseVariable = GuardScripts.ReleaseVariable;

    /// <summary>The one that must be there: cherry-pick, revert and <c>--no-verify</c> pass pre-commit by.</summary>
    private static readonly Hook Main = new("guard", "prepare-commit-msg", GuardScripts.Commit);

    /// <summary>The main hook is last, so its version speaks for all.</summary>
    private static readonly Hook[] All =
    [
        new("patch-guard", "pre-applypatch", GuardScripts.Commit),
        new("stash-guard", "reference-transaction", GuardScripts.Stash, "test \"$1\" != prepared || "),
        new("index-guard", "post-index-change", GuardScripts.Index, "test \"$1\" != 1 || "),
        Main,
    ];

    public enum Place
    {
        /// <summary>Git takes no hooks from its configuration, and the hook file is not ours to write.</summary>
        None,
        Configuration,
        HookFile,
    }

    public static bool IsMissing(IRepository repository) =>
        IsWanted(repository) && CurrentPlace(repository) == Place.None;

    /// <summary>Where <see cref="Install"/> can put the guard. This changes nothing.</summary>
    public static Place FindPlace(IRepository repository)
    {
        if (GitRunsConfiguredHooks(repository))
        {
            return Place.Configuration;
        }

        return UsesOwnHooks(repository) && IsFree(Main.HookFile(repository)) ? Place.HookFile : Place.None;
    }

    public static void Install(IRepository repository, Place place)
    {
        foreach (var hook in All)
        {
            if (place == Place.HookFile && IsFree(hook.HookFile(repository)))
            {
                WriteScript(hook.HookFile(repository), hook.Script);
            }
            else if (place == Place.Configuration)
            {
                // Git refuses an event without a command, so the event is set last and removed first.
                repository.SetConfig(hook.CommandKey, hook.Command);
                repository.SetConfig(hook.EventKey, hook.Event);
                WriteScript(hook.ScriptFile(repository), hook.Script);
            }
        }
    }

    /// <summary>
    /// Replaces the guard of an earlier release, but not of a later one, and removes one that is turned off.
    /// </summary>
    public static void Renew(IRepository repository)
    {
        var place = CurrentPlace(repository);
        if (place == Place.None)
        {
            return;
        }

        if (!IsWanted(repository))
        {
            Remove(repository);
            return;
        }

        string script = place == Place.HookFile ? Main.HookFile(repository) : Main.ScriptFile(repository);
        if (VersionOf(File.ReadAllText(script)) < VersionOf(Main.Script))
        {
            Install(repository, place);
        }
    }

    /// <summary>All work trees share the hooks, so they stay while any of them lists an invalid name.</summary>
    public static void RemoveIfUnneeded(IRepository repository)
    {
        string common = repository.Layout.CommonDirectory;
        string linked = Path.Join(common, "worktrees");
        string[] gitDirectories = [common, .. Directory.Exists(linked) ? Directory.GetDirectories(linked) : []];
        if (!gitDirectories.Any(folder => SkipList.Read(folder).Values.Any(skip => skip.Fault.IsInvalidName())))
        {
            Remove(repository);
        }
    }

    private static bool IsWanted(IRepository repository) => repository.Config.GetBool("pcheckout.guard") != false;

    private static void Remove(IRepository repository)
    {
        foreach (var hook in All)
        {
            if (repository.Config.Get(hook.CommandKey) is not null)
            {
                repository.SetConfig(hook.EventKey, null);
                repository.SetConfig(hook.CommandKey, null);
            }

            foreach (string script in new[] { hook.ScriptFile(repository), hook.HookFile(repository) })
            {
                if (HookRunner.IsOwn(script))
                {
                    OwnFiles.Delete(script);
                }
            }
        }
    }

    private static Place CurrentPlace(IRepository repository)
    {
        if (repository.Config.Get(Main.EventKey) == Main.Event && File.Exists(Main.ScriptFile(repository)))
        {
            return Place.Configuration;
        }

        return UsesOwnHooks(repository) && HookRunner.IsOwn(Main.HookFile(repository)) ? Place.HookFile : Place.None;
    }

    /// <summary>The first release's script names no version.</summary>
    private static int VersionOf(string script)
    {
        string afterLabel = script.Split(GuardScripts.VersionLabel)[^1];
        return int.TryParse(afterLabel.Split('\n')[0], CultureInfo.InvariantCulture, out int version) ? version : 1;
    }

    /// <summary>Asks git rather than its version number, as vendors backport.</summary>
    private static bool GitRunsConfiguredHooks(IRepository repository)
    {
        string[] question =
            ["-c", $"{Main.EventKey}={Main.Event}", "-c", $"{Main.CommandKey}=true", "hook", "list", Main.Event];
        return Programs.Find("git") is not null
            && ChildProcess.Run(repository.Git(question)).Lines.Contains(Main.Name);
    }

    /// <summary>A folder named by <c>core.hooksPath</c> is shared, or is itself under version control.</summary>
    private static bool UsesOwnHooks(IRepository repository) => repository.Config.Get("core.hooksPath") is null;

    private static bool IsFree(string hookFile) => !Path.Exists(hookFile) || HookRunner.IsOwn(hookFile);

    private static void WriteScript(string file, string script)
    {
        string draft = $"{file}.new";
        Directory.CreateDirectory(Path.GetDirectoryName(file)!);
        File.WriteAllText(draft, script.ReplaceLineEndings("\n"));
        if (!OperatingSystem.IsWindows())
        {
            const UnixFileMode Execute =
                UnixFileMode.UserExecute | UnixFileMode.GroupExecute | UnixFileMode.OtherExecute;
            File.SetUnixFileMode(draft, File.GetUnixFileMode(draft) | Execute);
        }

        OwnFiles.Replace(draft, file);
    }

    /// <param name="Shortcut">Shell text that spares a frequent event the start of more programs.</param>
    private sealed record Hook(string FileName, string Event, string Script, string Shortcut = "")
    {
        public string Name => HookRunner.OwnPrefix + FileName;

        public string EventKey => $"hook.{Name}.event";

        public string CommandKey => $"hook.{Name}.command";

        /// <summary>Git adds the arguments. A script that is gone must not stop git.</summary>
        public string Command =>
            $"{Shortcut}! guard=$(git rev-parse --git-common-dir)/pcheckout/{FileName} || "
            + "test ! -f \"$guard\" || sh \"$guard\"";

        public string ScriptFile(IRepository repository) =>
            Path.Join(repository.Layout.CommonDirectory, "pcheckout", FileName);

        public string HookFile(IRepository repository) => Path.Join(repository.Layout.CommonDirectory, "hooks", Event);
    }
}
