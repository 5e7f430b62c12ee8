using System.CommandLine;
using System.CommandLine.Help;
using ParallelCheckout.Cli.Commands;

namespace ParallelCheckout.Cli;

/// <summary>The text of <c>--help</c>: System.CommandLine's layout, then examples.</summary>
internal static class Help
{
    public static string Overview()
    {
        var root = new Command(
            "pcheckout", "Git's checkouts and grep, in parallel. Where git has the command, change one word.")
        {
            new Option<string>("-C") { HelpName = "dir", Description = "Start in this folder." },
            new Option<string>("-c")
            {
                HelpName = "key=value",
                Description = "Set a git configuration value for this run."
            },
            new Option<bool>("--version") { Description = "Show the version." },
        };
        foreach (var command in CommandList.CreateAll())
        {
            root.Subcommands.Add(command);
        }

        return Render(root, null, ["clone https://example.com/big.git", "switch main", "switch --help"]);
    }

    public static string Render(Command command, string? operands, IEnumerable<string> examples)
    {
        using var text = new StringWriter { NewLine = "\n" };
        var option = new HelpOption("--help") { Hidden = true };
        ((HelpAction)option.Action!).MaxWidth = 100;
        command.Options.Add(option);
        command.Parse(["--help"]).Invoke(new InvocationConfiguration { Output = text });

        // Git's operands depend on each other in ways that the parser's own usage line cannot show.
        string layout = text.ToString()
            .Replace(" [options]\n", $" [options] {operands}".TrimEnd() + "\n", StringComparison.Ordinal);
        return $"{layout.TrimEnd()}\n\nExamples:\n"
            + $"{string.Concat(examples.Select(example => $"  pcheckout {example}\n"))}";
    }
}
