using System.CommandLine;
using ParallelCheckout.Repository.Transport;

namespace ParallelCheckout.Cli.Commands;

/// <summary>Options that concern only the download, and go to it under their long names.</summary>
internal sealed class ForwardedOptions(params Option[] options)
{
    /// <summary>In the order they were given, since the later of two opposites wins.</summary>
    public List<TransportOption> Read(CommandLine line) =>
    [
        .. line.Uses
            .Where(use => options.Contains(use.Option))
            .Select(use => new TransportOption(use.Option.Name, use.Value)),
    ];
}
