using System.CommandLine;
using System.CommandLine.Parsing;
using ParallelCheckout.Repository.Transport;

namespace ParallelCheckout.Cli.Commands;

/// <summary>Options that concern only the download, and go to it under their long names.</summary>
internal sealed class ForwardedOptions(params Option[] options)
{
    /// <summary>Ordered by where each option last stood, since the later of two opposites wins.</summary>
    public List<TransportOption> Read(CommandLine line)
    {
        var tokens = line.Parsed.Tokens.Where(token => token.Type == TokenType.Option)
            .Select(token => token.Value)
            .ToList();
        return
        [
            .. options.Where(line.Has)
                .OrderBy(
                    option => tokens.FindLastIndex(token => token == option.Name || option.Aliases.Contains(token)))
                .SelectMany(option =>
                    line.All(option).DefaultIfEmpty().Select(value => new TransportOption(option.Name, value))),
        ];
    }
}
