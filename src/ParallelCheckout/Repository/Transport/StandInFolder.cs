using System.Diagnostics;
using System.Net.Sockets;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Repository.Transport;

/// <summary>
/// A private folder that git is told holds its own programs. Git starts each child as "git", and finds here a script
/// of that name, which gives <c>index-pack</c> to a <see cref="StandIn"/> and all else to the real git.
/// </summary>
internal sealed class StandInFolder : IDisposable
{
    private const string ExecPath = "GIT_EXEC_PATH";
    private const string PacketTrace = "GIT_TRACE_PACKET";

    private readonly NewFolder folder;
    private readonly string realPrograms;

    /// <summary>A trace that the user has asked for is left alone.</summary>
    private readonly bool ownsTrace =
        GitConfig.ParseBool(Environment.GetEnvironmentVariable(PacketTrace) ?? "") == false;

    private Timer? emptying;

    private StandInFolder(NewFolder folder, string realPrograms)
    {
        (this.folder, this.realPrograms) = (folder, realPrograms);
        Server = new StandInServer(folder.Path);
    }

    public StandInServer Server { get; }

    /// <summary>Where git notes what it and the server say, up to the pack.</summary>
    public string TraceFile => Path.Join(folder.Path, "trace");

    /// <summary>Null where git could not use one, as when nothing may run from the temporary folder.</summary>
    /// <param name="ownCommand">The words that start pcheckout.</param>
    public static StandInFolder? TryCreate(IReadOnlyList<string> ownCommand)
    {
        NewFolder? folder = null;
        StandInFolder? made = null;
        try
        {
            folder = NewFolder.Temporary();
            if (Programs.ExecPath is { } realPrograms)
            {
                made = new StandInFolder(folder, HostPaths.Slashed(realPrograms));
                made.WriteScript(ownCommand);
                if (made.Works())
                {
                    return made;
                }
            }
        }
        catch (Exception unusable)
            when (unusable is IOException or UnauthorizedAccessException or SocketException or ArgumentException)
        {
            // The last is a temporary folder whose path is too long for a socket.
        }

        made?.Dispose();
        folder?.Dispose();
        return null;
    }

    public void Use(ProcessStartInfo git)
    {
        git.Environment[ExecPath] = HostPaths.Slashed(folder.Path);
        git.Environment["PATH"] = realPrograms + Path.PathSeparator + git.Environment["PATH"];
        if (ownsTrace)
        {
            git.Environment[PacketTrace] = HostPaths.Slashed(TraceFile);
        }
    }

    /// <summary>
    /// Git keeps the pack out of its trace only if one packet starts with the whole signature. From any other server
    /// it all goes there, at three times its size.
    /// </summary>
    public void KeepTraceEmpty() => emptying = new Timer(_ => EmptyTrace(), null, dueTime: 250, period: 250);

    public void Dispose()
    {
        emptying?.Dispose();
        Server.Dispose();
        try
        {
            folder.Dispose();
        }
        catch (IOException)
        {
            // On Windows a credential daemon can hold the script open, which is no reason to fail a clone.
        }
    }

    private static string Word(string path) => Programs.ShellWord(HostPaths.Slashed(path));

    private void EmptyTrace()
    {
        try
        {
            File.OpenHandle(TraceFile, FileMode.Truncate, FileAccess.Write, FileShare.ReadWrite | FileShare.Delete)
                .Dispose();
        }
        catch (Exception gone) when (gone is IOException or UnauthorizedAccessException)
        {
            // There is none, or the clone has just ended.
        }
    }

    /// <summary>Has git start a child in the way that it will start index-pack.</summary>
    private bool Works()
    {
        var git = Programs.Git(folder.Path, ["try.in=."], "for-each-repo", "--config=try.in", "--", "--exec-path");
        Use(git);
        return ChildProcess.Run(git) is { ExitCode: 0, Lines: [var line] } && line == realPrograms;
    }

    /// <summary>
    /// With the old protocol over HTTP it is a grandchild that starts index-pack, so the helpers on that way keep the
    /// folder. Any other child gets the environment that it would have had.
    /// </summary>
    private void WriteScript(IReadOnlyList<string> ownCommand)
    {
        string git = Word(Programs.Executable(Path.Join(realPrograms, "git")) ?? Programs.Find("git")!);
        string path = Path.Join(folder.Path, "git");
        string script = $$"""
            #!/bin/sh
            case "$1 $3" in
            'remote-http '* | 'remote-https '* | 'fetch-pack '*)
                exec {{git}} "$@" ;;
            'index-pack '* | '--shallow-file index-pack')
                {{string.Join(' ', ownCommand.Select(Word))}} {{StandIn.Flag}} {{Word(Server.Name)}} "$@"
                case $? in
                {{(int)Verdict.Indexed}}) exit 0 ;;
                {{(int)Verdict.IndexedUnwalked}}) exit 1 ;;
                {{(int)Verdict.Refused}}) exit 128 ;;
                esac ;;
            esac
            while [ "${PATH%%:*}" -ef "${{ExecPath}}" ]; do PATH=${PATH#*:}; done
            {{ExecPath}}={{Word(realPrograms)}}
            {{(ownsTrace ? $"unset {PacketTrace}" : "")}}
            exec {{git}} "$@"

            """;
        File.WriteAllText(path, script);
        if (!OperatingSystem.IsWindows())
        {
            File.SetUnixFileMode(path, UnixFileMode.UserRead | UnixFileMode.UserExecute);
        }
    }
}
