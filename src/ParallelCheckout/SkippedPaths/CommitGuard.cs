using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Hooks;

namespace ParallelCheckout.SkippedPaths;

/// <summary>
/// Git drops an entry with an invalid name whenever it rebuilds the index, and a merge then commits the deletion.
/// An IDE's "stage all" drops one of two names that collide.
/// This installs, renews and removes the hooks that refuse such a commit or stash. They go in files, which any git
/// runs, and in the configuration too, which outlasts a tool that rewrites the files or moves their folder.
/// </summary>
internal static class CommitGuard
{
    public const string ReleaseVariable = HookRunner.OwnReleaseVariable;

    public static bool AllowsDeleting => Environment.GetEnvironmentVariable(ReleaseVariable) == "1";

    /// <summary>The one that must be there: cherry-pick, revert and <c>--no-verify</c> pass pre-commit by.</summary>
    private static readonly Hook Main = new("guard", "prepare-commit-msg");

    private static readonly Hook[] All =
    [
        new("patch-guard", "pre-applypatch"),
        new("stash-guard", HookFiles.RefHook),
        new("index-guard", HookFiles.IndexHook),
        Main,
    ];

    public static bool IsWanted(IRepository repository) => repository.Config.GetBool("pcheckout.guard") != false;

    public static bool IsMissing(IRepository repository) => IsWanted(repository)
        && !(IsInstalled(repository) && File.Exists(ScriptIn(repository.Layout.GitDirectory)) && CanRun(repository));

    /// <summary>Whether the git on PATH would run it, once it is installed. This changes nothing.</summary>
    public static bool CanRun(IRepository repository) =>
        HookFiles.CanAdd(repository, Main.Event) || GitRunsConfiguredHooks(repository);

    /// <summary>Writes only what is not yet right.</summary>
    /// <param name="feedback">Is told of the guard, and of each change in its reach. Null when nobody listens.</param>
    public static void Install(IRepository repository, Feedback? feedback)
    {
        string common = repository.Layout.CommonDirectory, script = ScriptIn(repository.Layout.GitDirectory);
        string? old = TextFiles.Read(script);
        if (old is not null && GuardScript.CompareVersion(old) > 0)
        {
            return;
        }

        // A library's host knows of no program, and leaves the one that is named.
        string? program = OwnProgram();
        string text = GuardScript.Text(program ?? "");
        if (old != text && (old is null || program is not null || GuardScript.CompareVersion(old) < 0))
        {
            // Earlier releases kept several scripts, and one set for all work trees.
            DeleteScripts(common, "*-guard");
            foreach (string folder in GitDirectories(common))
            {
                if (IsNeeded(folder) || File.Exists(ScriptIn(folder)))
                {
                    HookFiles.Write(repository, ScriptIn(folder), Encoding.UTF8.GetBytes(text));
                }
            }
        }

        // Each work tree then has a folder of its own, and this one cannot speak for the others.
        bool hasManyFolders = repository.Config.Get("core.hooksPath") is not null && GitDirectories(common).Length > 1;
        List<string> lacking = [];

        // Git itself drops no name that collides, so there it is enough to watch the commits.
        bool hasInvalidName = GitDirectories(common).Any(folder => Lists(folder, NameFaults.IsInvalidName));
        foreach (var hook in hasInvalidName ? All : [Main])
        {
            bool hasFile = HookFiles.TryAdd(repository, hook.Event);
            lacking.AddRange(hasFile ? [] : [hook.Event]);

            // That one is called too often to be called twice.
            Configure(repository, hook, hook.Event != HookFiles.RefHook || !hasFile || hasManyFolders);
        }

        // The script compares the two times to see whether the settings have changed since.
        if (File.GetLastWriteTimeUtc(Path.Join(common, "config")) > File.GetLastWriteTimeUtc(script))
        {
            File.SetLastWriteTimeUtc(script, DateTime.UtcNow);
        }

        Tell(repository, lacking, hasInvalidName, feedback);
    }

    /// <summary>
    /// Brings a guard up to date with this release and with the hooks' folder, and removes one that is turned off.
    /// </summary>
    public static void Renew(IRepository repository, Feedback? feedback)
    {
        string folder = repository.Layout.GitDirectory;
        if (!IsWanted(repository) && IsInstalled(repository))
        {
            Remove(repository);
        }
        else if (IsInstalled(repository) && (File.Exists(ScriptIn(folder)) || IsNeeded(folder)))
        {
            Install(repository, feedback);
        }
    }

    /// <summary>All work trees share the hooks, so they stay while any of them needs them.</summary>
    public static void RemoveIfUnneeded(IRepository repository)
    {
        if (!GitDirectories(repository.Layout.CommonDirectory).Any(IsNeeded))
        {
            Remove(repository);
        }
    }

    /// <summary>Earlier releases used the configuration or the files, and never both.</summary>
    private static bool IsInstalled(IRepository repository) =>
        repository.Config.Get(Main.EventKey) is not null
        || HookRunner.IsOwn(Path.Join(repository.Layout.CommonDirectory, "hooks", Main.Event));

    private static void Remove(IRepository repository)
    {
        foreach (var hook in All)
        {
            HookFiles.Remove(repository, hook.Event);
            Configure(repository, hook, isWanted: false);
        }

        Array.ForEach(GitDirectories(repository.Layout.CommonDirectory), folder => DeleteScripts(folder, "*guard*"));
    }

    private static void Configure(IRepository repository, Hook hook, bool isWanted)
    {
        // Git refuses an event without a command, so the event is set last and removed first.
        (string Key, string? Value)[] settings = isWanted
            ? [(hook.CommandKey, GuardScript.Line("config", hook.Event)), (hook.EventKey, hook.Event)]
            : [(hook.EventKey, null), (hook.CommandKey, null)];
        foreach (var (key, value) in settings.Where(setting => repository.Config.Get(setting.Key) != setting.Value))
        {
            repository.SetConfig(key, value);
        }
    }

    private static void Tell(IRepository repository, List<string> lacking, bool hasInvalidName, Feedback? feedback)
    {
        string told = ScriptIn(repository.Layout.GitDirectory) + "-told";
        string news = lacking.Count == 0 ? "" : $"{string.Join(", ", lacking)} in '{HookRunner.Folder(repository)}'";
        if (feedback is null || TextFiles.Read(told) == news)
        {
            return;
        }

        File.WriteAllText(told, news);
        var list = SkipList.Read(repository.Layout.GitDirectory);
        string cause = list.Values.FirstOrDefault(skip => skip.State == SkipState.Outside) is { } outside
            ? $"'{outside.Path}', outside the sparse checkout, is an invalid name: {outside.Reason}.\n"
            : "";
        string watched = hasInvalidName ? "commit or stash" : "commit";
        string remedy = news == ""
            ? $"A hook now refuses a {watched} that would lose one. It goes with the last such name."
            : !CanRun(repository)
            ? "No hook could be installed against that, so run 'pcheckout doctor' before you push."
            : $"Hooks guard against that, but pcheckout cannot add its line to {news}, so only git 2.54 or "
                + "later runs them all. An older git, such as an IDE's own, can commit the loss of a file.";
        feedback.Warn(hasInvalidName
            ? $"{cause}Git drops an invalid name whenever it rebuilds the index. {remedy}"
            : $"An IDE's \"stage all\" can drop one of two names that collide. {remedy}");
    }

    private static void DeleteScripts(string gitDirectory, string pattern)
    {
        string folder = Path.GetDirectoryName(ScriptIn(gitDirectory))!;
        string[] scripts = Directory.Exists(folder) ? Directory.GetFiles(folder, pattern) : [];
        Array.ForEach(scripts, script => OwnFiles.Delete(script));
    }

    private static string ScriptIn(string gitDirectory) => Path.Join(gitDirectory, GuardScript.RelativePath);

    private static bool IsNeeded(string gitDirectory) => Lists(gitDirectory, NameFaults.MayBeDropped);

    private static bool Lists(string gitDirectory, Func<NameFault, bool> kind) =>
        SkipList.Read(gitDirectory).Values.Any(skip => kind(skip.Fault));

    private static string[] GitDirectories(string common) => Directory.Exists(Path.Join(common, "worktrees"))
        ? [common, .. Directory.GetDirectories(Path.Join(common, "worktrees"))]
        : [common];

    /// <summary>A tool's launcher outlasts an upgrade, which the folder of its assemblies does not.</summary>
    private static string? OwnProgram() =>
        Path.GetFileNameWithoutExtension(Environment.ProcessPath) is "pcheckout" or "git"
            ? Environment.ProcessPath
            : Programs.Executable(Path.Join(AppContext.BaseDirectory, "pcheckout"));

    /// <summary>Asks git rather than its version number, as vendors backport.</summary>
    private static bool GitRunsConfiguredHooks(IRepository repository)
    {
        string[] question =
            ["-c", $"{Main.EventKey}={Main.Event}", "-c", $"{Main.CommandKey}=true", "hook", "list", Main.Event];
        return Programs.Find("git") is not null
            && ChildProcess.Run(repository.Git(question)).Lines.Contains(HookRunner.OwnPrefix + Main.Name);
    }

    private sealed record Hook(string Name, string Event)
    {
        public string EventKey => $"hook.{HookRunner.OwnPrefix}{Name}.event";

        public string CommandKey => $"hook.{HookRunner.OwnPrefix}{Name}.command";
    }
}
