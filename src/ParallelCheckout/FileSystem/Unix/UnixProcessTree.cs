using System.Globalization;
using System.Runtime.InteropServices;

namespace ParallelCheckout.FileSystem.Unix;

/// <summary>A program of ours and all that it has started.</summary>
internal sealed unsafe partial class UnixProcessTree
{
    private const int SIGKILL = 9;
    private const int SIGTERM = 15;

    private readonly List<int> members;

    private UnixProcessTree(List<int> members) => this.members = members;

    public bool IsRunning
    {
        get
        {
            members.RemoveAll(HasEnded);
            return members.Count > 0;
        }
    }

    private static int SIGSTOP => OperatingSystem.IsLinux() ? 19 : 17;

    private static int SIGCONT => OperatingSystem.IsLinux() ? 18 : 19;

    /// <summary>Sends each the signal that a service manager would, since git does not pass it on to all.</summary>
    public static UnixProcessTree AskToStop(int root)
    {
        // Each is held still while its children are listed, so that it starts none that would be missed.
        List<int> members = [root];
        for (int i = 0; i < members.Count; i++)
        {
            _ = kill(members[i], SIGSTOP);
            members.AddRange(Children(members[i]));
        }

        var tree = new UnixProcessTree(members);
        tree.Send(SIGTERM);
        tree.Send(SIGCONT);
        return tree;
    }

    public void Kill() => Send(SIGKILL);

    /// <summary>An orphan that has ended stays listed where nobody collects it, as in many containers.</summary>
    private static bool HasEnded(int id) =>
        kill(id, 0) != 0 || (OperatingSystem.IsLinux() && LinuxStatus(id) is ["Z", ..]);

    private static List<int> Children(int parent)
    {
        if (OperatingSystem.IsMacOS())
        {
            const int Most = 1024;
            int* ids = stackalloc int[Most];
            return [.. new Span<int>(ids, Math.Clamp(proc_listchildpids(parent, ids, Most * sizeof(int)), 0, Most))];
        }

        string parentText = parent.ToString(CultureInfo.InvariantCulture);
        return (Directory.Exists("/proc") ? Directory.GetDirectories("/proc") : [])
            .Select(folder => int.TryParse(Path.GetFileName(folder), CultureInfo.InvariantCulture, out int id) ? id : 0)
            .Where(id => id > 0 && LinuxStatus(id).ElementAtOrDefault(1) == parentText)
            .ToList();
    }

    /// <summary>The fields of proc_pid_stat(5) after the name: the state, the parent and so on.</summary>
    private static string[] LinuxStatus(int id) =>
        LinuxStorage.TextOf($"/proc/{id}/stat").Split(')')[^1].Split(' ', StringSplitOptions.RemoveEmptyEntries);

    [LibraryImport(Libc.Library)]
    private static partial int kill(int id, int signal);

    [LibraryImport(Libc.Library)]
    private static partial int proc_listchildpids(int parent, int* ids, int sizeBytes);

    private void Send(int signal) => members.ForEach(id => _ = kill(id, signal));
}
