using ParallelCheckout.Cli.Output;
using ParallelCheckout.Cli.Routing;

namespace ParallelCheckout.Cli;

/// <summary>All that a command knows of the process around it, so that tests can run commands in process.</summary>
internal sealed record Session(Invocation Invocation, Terminal Terminal)
{
    /// <summary>Null when the command is a guest in another program's process, which it cannot give to git.</summary>
    public OwnProcess? Process { get; init; }

    /// <summary>What --paginate or --no-pager says; null leaves it to the settings.</summary>
    public bool? Paginates { get; init; }

    /// <summary>Whether the program was started under the name "git".</summary>
    public bool IsShim => Process is { IsNamedGit: true };

    /// <summary>Opens a list that the user has named; "-" is standard input.</summary>
    public Stream Open(string file) => file == "-"
        ? Terminal.OpenInput()
        : new MemoryStream(StreamUse.ReadList(File.OpenRead(Path.GetFullPath(file, Invocation.Directory)), file));
}
