using System.Collections;
using System.IO.Pipes;
using System.Net.Sockets;
using System.Text;
using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Threading;

namespace ParallelCheckout.WorkTree;

/// <summary>
/// Asks the monitor that <c>core.fsmonitor</c> names, be it git's daemon or a hook, what has been touched since the
/// index's token. No daemon is started, and no file is ever overwritten on a monitor's word.
/// </summary>
internal static class FileMonitor
{
    private const string Setting = "core.fsmonitor";

    /// <summary>A monitor that takes longer is no short cut.</summary>
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(2);

    /// <summary>By place in the index: whether the file may have changed. Null where no monitor tells.</summary>
    public static BitArray? Suspects(IRepository repository, GitIndex index, CancellationToken cancellation)
    {
        if (index.Caches?.ReadMonitor() is not { Token: { } token } state
            || Ask(repository, token, cancellation)?.Split('\0') is not [not "", .. var names]
            || names is ["/", ..])
        {
            return null;
        }

        // A monitor spells a name as the disk does, and may name a folder for all that is in it.
        var touched = new PathMap<string>(PathCase.Ignored);
        foreach (string name in names.Where(name => name != ""))
        {
            touched.Set(new GitPath(Encoding.Latin1.GetBytes(name.TrimEnd('/'))), name);
        }

        var suspects = state.DirtyAmong(index.Entries);
        (GitPath Path, bool IsTouched) folder = default;
        for (int at = 0; at < suspects.Length; at++)
        {
            var path = index.Entries[at].Path;
            folder = path.Parent == folder.Path ? folder : (path.Parent, path.Folders().Any(touched.Contains));
            suspects[at] |= folder.IsTouched || touched.Contains(path);
        }

        return suspects;
    }

    /// <summary>A new token and the paths, each ended by a NUL, in Latin-1 so that any path survives.</summary>
    private static string? Ask(IRepository repository, string token, CancellationToken cancellation)
    {
        using var patience = CancellationTokenSource.CreateLinkedTokenSource(cancellation);
        patience.CancelAfter(Patience);
        try
        {
            return GitConfig.ParseBool(repository.Config.Get(Setting) ?? "false") switch
            {
                true => AskDaemon(repository, token, patience.Token),
                null => AskHook(repository, token, patience.Token),
                false => null,
            };
        }
        catch (Exception silent) when (silent is IOException or SocketException or UnauthorizedAccessException
            or TimeoutException or OperationCanceledException or CheckoutException or ArgumentException)
        {
            // The last is a path that is too long for a socket.
            return null;
        }
    }

    private static string? AskHook(IRepository repository, string token, CancellationToken cancellation)
    {
        var hook = repository.Shell(repository.Config.GetPath(Setting)!, "2", token);
        hook.StandardOutputEncoding = Encoding.Latin1;
        return ChildProcess.Run(hook, cancellation: cancellation) is { ExitCode: 0 } answer ? answer.Output : null;
    }

    private static string AskDaemon(IRepository repository, string token, CancellationToken cancellation)
    {
        // On Windows the path names a pipe, and elsewhere it is a socket.
        string path = Path.Join(repository.Layout.GitDirectory, "fsmonitor--daemon.ipc");
        string name = OperatingSystem.IsWindows() ? HostPaths.Real(path).Replace(':', '_') : path;
        using var pipe = new NamedPipeClientStream(".", name, PipeDirection.InOut, PipeOptions.Asynchronous);
        pipe.Connect(timeout: 0);
        using var answer = new MemoryStream();

        // Closing the pipe ends the wait for a daemon that says nothing.
        Background.Run(() =>
        {
            var lines = new PacketLines(pipe, pipe, symptom => new IOException(symptom));
            lines.WriteContent(new Blob(Encoding.UTF8.GetBytes(token)));
            lines.ReadContent(answer);
        }).WaitAsync(cancellation).GetAwaiter().GetResult();
        return Encoding.Latin1.GetString(answer.ToArray());
    }
}
