using ParallelCheckout.Processes;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Repository.Hooks;

/// <summary>
/// Runs the hooks that the configuration defines for an event, then the one in the hooks folder (git-hook(1)).
/// </summary>
internal static class HookRunner
{
    /// <summary>How pcheckout's scripts begin, which earlier releases installed as hooks.</summary>
    public const string OwnSignature = "#!/bin/sh\n# pcheckout's guard.";

    /// <summary>How the line ends that pcheckout puts in a hook.</summary>
    public const string OwnLineEnd = "# added by pcheckout, for the paths that it skipped";

    /// <summary>How their names in the configuration begin.</summary>
    public const string OwnPrefix = "pcheckout-";

    /// <summary>With this set to 1, they refuse nothing that may have been meant.</summary>
    public const string OwnReleaseVariable = "PCHECKOUT_ALLOW_DELETE";

    /// <summary>Whether all of it is pcheckout's. Such a hook watches git, so pcheckout does not run it.</summary>
    public static bool IsOwn(string file) => TextFiles.Read(file) is { } text
        && (text.StartsWith(OwnSignature, StringComparison.Ordinal)
            || (text.Split('\n', 3) is ["#!/bin/sh", var line, ""]
                && line.EndsWith(OwnLineEnd, StringComparison.Ordinal)));

    /// <summary>Where hook files are looked for.</summary>
    public static string Folder(IRepository repository) => repository.Config.GetPath("core.hooksPath") is { } path
        ? Path.Combine(repository.Layout.Root, path)
        : Path.Join(repository.Layout.CommonDirectory, "hooks");

    public static bool Exist(IRepository repository, string name) => Commands(repository, name).Count > 0;

    /// <summary>The exit code of the last one that failed, or 0.</summary>
    /// <param name="newWorkTree">Where this repository's hook is to run instead, tied to no repository.</param>
    public static int Run(IRepository repository, RunHook hook, Feedback feedback, string? newWorkTree = null)
    {
        int exitCode = 0;
        foreach (string command in Commands(repository, hook.Name))
        {
            int code = RunOne(repository, command, hook, feedback, newWorkTree);
            feedback.HookEnded(new HookResult(hook.Name, code));
            exitCode = code == 0 ? exitCode : code;
        }

        return exitCode;
    }

    // A method of its own, so that a repository without hooks never loads the process library.
    private static int RunOne(
        IRepository repository, string command, RunHook hook, Feedback feedback, string? newWorkTree)
    {
        var start = repository.Shell("exec >&2; " + command, hook.Arguments);
        if (hook.ReflogAction is not null)
        {
            start.Environment.TryAdd(Reflog.ActionVariable, hook.ReflogAction);
        }

        if (hook.SkipsEditor)
        {
            start.Environment["GIT_EDITOR"] = ":";
        }

        if (newWorkTree is not null)
        {
            start.WorkingDirectory = newWorkTree;
            start.Environment.Remove("GIT_DIR");
            start.Environment.Remove("GIT_WORK_TREE");
        }

        return ChildProcess.Run(start, hook.Input, feedback).ExitCode;
    }

    private static List<string> Commands(IRepository repository, string name)
    {
        var config = repository.Config;
        if (config.GetBool($"hook.{name}.enabled") == false)
        {
            return [];
        }

        List<string> hooks = [];
        foreach (var entry in config.Entries)
        {
            if (entry.Key.Split('.') is ["hook", .. { Length: > 0 } parts, "event"]
                && (entry.Value == name || entry.Value.Length == 0))
            {
                // Naming the event again moves a hook to the end; an empty value takes it off every event.
                string hook = string.Join('.', parts);
                hooks.Remove(hook);
                if (entry.Value == name && config.GetBool($"hook.{hook}.enabled") != false)
                {
                    hooks.Add(hook);
                }
            }
        }

        hooks.RemoveAll(hook => hook.StartsWith(OwnPrefix, StringComparison.Ordinal));
        var commands = hooks.ConvertAll(hook => config.Get($"hook.{hook}.command")
            ?? throw CheckoutException.Fatal(
                $"hook.{hook}.event is set but hook.{hook}.command is not; set the one or remove the other."));
        string file = Path.Join(Folder(repository), name);
        if ((OperatingSystem.IsWindows() && File.Exists(file) ? file : Programs.Executable(file)) is { } program
            && !IsOwn(program))
        {
            commands.Add(Programs.ShellCommand(program));
        }

        return commands;
    }
}
