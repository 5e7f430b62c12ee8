using System.Text;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Commands.History;

/// <summary>The values of commit.cleanup.</summary>
internal enum Cleanup
{
    Verbatim,
    Whitespace,
    Strip,
    Scissors,
}

/// <summary>Comments and white space in commit messages. See "--cleanup" in git-commit(1).</summary>
internal sealed class MessageRules
{
    private const string CutLine = "------------------------ >8 ------------------------";

    private readonly string? cleanup;

    /// <param name="cleanup">The command's own choice, if it has one.</param>
    public MessageRules(GitConfig config, string? cleanup)
    {
        Comment = CommentOf(config);
        this.cleanup = cleanup ?? config.Get("commit.cleanup");
        _ = Mode(edited: false);
    }

    /// <summary>The characters that git takes for white space.</summary>
    public static char[] Blanks { get; } = [' ', '\t', '\r', '\n'];

    public string Comment { get; }

    /// <summary>Null when neither the command nor the settings name a mode.</summary>
    public Cleanup? Chosen => cleanup is null or "default" ? null : Mode(edited: true);

    /// <summary>What a comment begins with. The two keys are names of one setting.</summary>
    public static string CommentOf(GitConfig config)
    {
        var setting = config.Entries.LastOrDefault(entry => entry.Key is "core.commentchar" or "core.commentstring");
        return setting?.Value is null or "" or "auto" ? "#" : setting.Value;
    }

    public Cleanup Mode(bool edited) => cleanup switch
    {
        null or "default" => edited ? Cleanup.Strip : Cleanup.Whitespace,
        "verbatim" => Cleanup.Verbatim,
        "whitespace" => Cleanup.Whitespace,
        "strip" => Cleanup.Strip,
        "scissors" => edited ? Cleanup.Scissors : Cleanup.Whitespace,
        _ => throw CheckoutException.Fatal(
            $"'{cleanup}' is no cleanup mode; choose default, strip, whitespace, verbatim or scissors."),
    };

    public bool IsComment(string line) => line.StartsWith(Comment, StringComparison.Ordinal);

    public string Clean(string message, Cleanup mode)
    {
        if (mode == Cleanup.Verbatim)
        {
            return message;
        }

        var lines = message.Split('\n')
            .TakeWhile(line => mode != Cleanup.Scissors || line != $"{Comment} {CutLine}")
            .Where(line => mode != Cleanup.Strip || !IsComment(line))
            .Select(line => line.TrimEnd(Blanks));
        var cleaned = new StringBuilder();
        bool followsGap = false;
        foreach (string line in lines)
        {
            if (line.Length > 0)
            {
                cleaned.Append(followsGap && cleaned.Length > 0 ? "\n" : "").Append(line).Append('\n');
            }

            followsGap = line.Length == 0;
        }

        return cleaned.ToString();
    }

    /// <summary>Lines to put after a message, in the form that an editing session drops again.</summary>
    public string Remarks(IEnumerable<string> lines) => "\n" + Commented(
        Chosen == Cleanup.Scissors ? [CutLine, "This line and all below it are dropped.", "", .. lines] : lines);

    public string Commented(IEnumerable<string> lines) =>
        string.Concat(lines.Select(line => line is "" or ['\t', ..] ? $"{Comment}{line}\n" : $"{Comment} {line}\n"));

    public string ConflictList(GitPath[] paths) =>
        Remarks(["Conflicts:", .. paths.Select(path => $"\t{path.ToText()}")]);
}
