using System.CommandLine;
using System.CommandLine.Help;
using System.Reflection;
using ParallelCheckout.Cli.Commands;

namespace ParallelCheckout.Cli;

/// <summary>The text of <c>--help</c>: System.CommandLine's layout, then examples.</summary>
internal static class Help
{
    public static string Version()
    {
        var version = typeof(Help).Assembly.GetCustomAttribute<AssemblyInformationalVersionAttribute>()!;
        return $"pcheckout {version.InformationalVersion}\n";
    }

    public static string Overview()
    {
        var root = new Command(
            "pcheckout", "Git's checkouts and grep, in parallel. Any other command or flag of git goes on to git.")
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

        // The usage line names a command after its parent.
        var root = command is Subcommand ? new Command("pcheckout") { command } : command;
        root.Parse(root == command ? ["--help"] : [command.Name, "--help"])
            .Invoke(new InvocationConfiguration { Output = text });

        // Git's operands depend on each other in ways that the parser's own usage line cannot show.
        string layout = text.ToString()
            .Replace(" [options]\n", $" [options] {operands}".TrimEnd() + "\n", StringComparison.Ordinal);
        return $"{layout.TrimEnd()}\n\nExamples:\n"
            + $"{string.Concat(examples.Select(example => $"  pcheckout {example}\n"))}";
    }
}
