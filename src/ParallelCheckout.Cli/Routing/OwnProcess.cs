using System.Diagnostics;
using System.Text.Unicode;
using ParallelCheckout.Cli.Output;
using ParallelCheckout.Processes;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Cli.Routing;

/// <summary>The process that pcheckout was started as, which git can take over.</summary>
internal sealed class OwnProcess
{
    private readonly ConsoleHost host;
    private readonly string[] args;

    /// <summary>On Unix, the name that the program was started by and its arguments, as the bytes that came.</summary>
    private readonly byte[][]? raw;

    public OwnProcess(ConsoleHost host, string[] args)
    {
        this.host = host;
        this.args = args;
        StartFolder = CurrentFolder();
        if (OperatingSystem.IsWindows())
        {
            IsNamedGit = Shim.FileName.Equals(
                Path.GetFileName(Environment.ProcessPath), StringComparison.OrdinalIgnoreCase);
            return;
        }

        byte[][] all = UnixProcess.Arguments();
        raw = all[^args.Length..];
        IsNamedGit = all[0].AsSpan().SequenceEqual("git"u8) || all[0].AsSpan().EndsWith("/git"u8);
    }

    /// <summary>The words that start this program again.</summary>
    public static string[]? Command => Environment.ProcessPath switch
    {
        null => null,
        var path when Path.GetFileNameWithoutExtension(path) == "dotnet" =>
            [path, Path.Join(AppContext.BaseDirectory, "pcheckout.dll")],
        var path => [path],
    };

    public bool IsNamedGit { get; }

    /// <summary>Empty if the folder has been removed.</summary>
    public string StartFolder { get; }

    /// <summary>Whether the arguments and the start folder came through being read as text.</summary>
    public bool IsAllText => StartFolder != ""
        && (!StartFolder.Contains('\uFFFD') || Directory.Exists(StartFolder))
        && Array.TrueForAll(raw ?? [], word => Utf8.IsValid(word));

    /// <summary>Runs the program with this process's arguments. On Unix it replaces the process.</summary>
    public int Become(string program) =>
        OperatingSystem.IsWindows() ? Run(program, input: null) : throw UnixProcess.Exec(program, raw!);

    /// <summary>Runs the program with this process's arguments and streams, as a child.</summary>
    /// <param name="input">Stands in for standard input, where that has been read already.</param>
    public int Run(string program, byte[]? input)
    {
        using var child = ChildProcess.Start(
            new ProcessStartInfo(program, args) { RedirectStandardInput = input is not null });
        if (input is not null)
        {
            var stream = child.StandardInput.BaseStream;
            Background.Run(() => ChildProcess.Feed(stream, input));
        }

        return WaitFor(child);
    }

    /// <inheritdoc cref="ConsoleHost.WaitFor"/>
    public int WaitFor(Process child) => host.WaitFor(child);

    private static string CurrentFolder()
    {
        try
        {
            return Environment.CurrentDirectory;
        }
        catch (Exception failure) when (failure is IOException or UnauthorizedAccessException)
        {
            return "";
        }
    }
}
