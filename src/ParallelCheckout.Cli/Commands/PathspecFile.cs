using System.CommandLine;

namespace ParallelCheckout.Cli.Commands;

/// <summary>The options that take pathspecs from a file.</summary>
internal sealed class PathspecFile(Subcommand command)
{
    private readonly Option fromFile = command.Valued(
        "file", "Read pathspecs from this file, one a line; - is standard input.", "--pathspec-from-file");
    private readonly Option nul = command.Flag("Pathspecs in that file end with NUL.", "--pathspec-file-nul");

    public Option[] Options => [fromFile, nul];

    /// <summary>
    /// The pathspecs of --pathspec-from-file, which rules out <paramref name="others"/>; null without that option.
    /// </summary>
    public string[]? Read(CommandLine line, Session session, int others)
    {
        if (line.Value(fromFile) is not { } file)
        {
            return line.Has(nul) ? throw CheckoutException.Fatal($"{nul.Name} needs {fromFile.Name}.") : null;
        }

        if (others > 0)
        {
            throw CheckoutException.Fatal($"'{fromFile.Name}' and pathspec arguments cannot be used together.");
        }

        using var reader = new StreamReader(session.Open(file));
        string text = reader.ReadToEnd();
        string[] items = line.Has(nul) ? text.Split('\0') : text.Split(["\r\n", "\n"], StringSplitOptions.None);
        items = items[^1] == "" ? items[..^1] : items;
        return line.Has(nul) ? items : Array.ConvertAll(items, CQuoting.UnquoteLine);
    }
}
