using System.CommandLine;
using ParallelCheckout.Planning;

namespace ParallelCheckout.Cli.Commands;

/// <summary>The options that <c>checkout</c> with paths and <c>restore</c> share.</summary>
internal sealed class PathOptions(Subcommand command)
{
    private readonly Option ours = command.Flag("For an unmerged path, write our side.", "--ours", "-2");
    private readonly Option theirs = command.Flag("For an unmerged path, write their side.", "--theirs", "-3");
    private readonly Toggle overlay = command.Toggle("Keep files that the source lacks.", "--overlay");
    private readonly Option allEntries = command.Flag(
        "Include paths marked skip-worktree.", "--ignore-skip-worktree-bits");
    private readonly Option fromFile = command.Valued(
        "file", "Read pathspecs from this file, one a line; - is standard input.", "--pathspec-from-file");
    private readonly Option nul = command.Flag("Pathspecs in that file end with NUL.", "--pathspec-file-nul");

    /// <summary>Whether an option was given that only has a meaning with paths.</summary>
    public bool AnyGiven(CommandLine line) => line.LastOf(ours, theirs, overlay.On, overlay.Off) is not null;

    public PathRules Read(CommandLine line, PathRules defaults) => defaults with
    {
        Side = line.LastOf(ours, theirs) is not { } side ? ConflictSide.None
            : side == ours ? ConflictSide.Ours
            : ConflictSide.Theirs,
        Overlay = line.Value(overlay) ?? defaults.Overlay,
        IncludeSkipped = line.Has(allEntries),
    };

    /// <summary>
    /// The pathspecs of --pathspec-from-file, which rules out <paramref name="others"/>; null without that option.
    /// </summary>
    public string[]? Listed(CommandLine line, Session session, int others)
    {
        if (line.Value(fromFile) is not { } file)
        {
            return line.Has(nul) ? throw CheckoutException.Fatal($"{nul.Name} needs {fromFile.Name}.") : null;
        }

        if (others > 0)
        {
            throw CheckoutException.Fatal($"Give pathspecs as arguments or with {fromFile.Name}, not both.");
        }

        using var reader = new StreamReader(file == "-"
            ? session.Terminal.OpenInput()
            : File.OpenRead(Path.GetFullPath(file, session.Invocation.Directory)));
        string text = reader.ReadToEnd();
        string[] items = line.Has(nul) ? text.Split('\0') : text.Split(["\r\n", "\n"], StringSplitOptions.None);
        items = items[^1] == "" ? items[..^1] : items;
        return line.Has(nul) ? items : Array.ConvertAll(items, CQuoting.UnquoteLine);
    }
}
