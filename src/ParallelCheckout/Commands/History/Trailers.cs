using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Commands.History;

/// <summary>
/// Adds "Signed-off-by" and "(cherry picked from ...)" to a message: to its last paragraph if that is a block of
/// trailers by the rules of git-interpret-trailers(1), and else in a new one.
/// </summary>
internal sealed class Trailers(IRepository repository, Commits commits, MessageRules rules)
{
    private const string SignOffStart = "Signed-off-by: ";
    private const string OriginStart = "(cherry picked from commit ";

    private string? signOff;

    public string AddOrigin(string message, ObjectId commit)
    {
        message = Completed(message);
        return $"{message}{(Block(message).Count > 0 ? "" : "\n")}{OriginStart}{commit})\n";
    }

    public string SignOff(string message)
    {
        signOff ??= SignOffStart + Committer();
        message = Completed(message);
        var block = Block(message);
        if (message == signOff + "\n" || block.LastOrDefault() == signOff)
        {
            return message;
        }

        bool needsGap = block.Count == 0 && !message.EndsWith("\n\n", StringComparison.Ordinal);
        return $"{(message == "" ? "\n" : message)}{(needsGap ? "\n" : "")}{signOff}\n";
    }

    private static string Completed(string message) => message is "" or [.., '\n'] ? message : message + "\n";

    private static bool IsBlank(string line) => line.TrimEnd(MessageRules.Blanks).Length == 0;

    private static bool IsIndented(string line) => MessageRules.Blanks.Contains(line[0]);

    private static bool IsGits(string line) =>
        line.StartsWith(SignOffStart, StringComparison.Ordinal)
        || line.StartsWith(OriginStart, StringComparison.Ordinal);

    /// <summary>The lines of the closing block of trailers; none if the message has no such block.</summary>
    private List<string> Block(string message)
    {
        var body = message.Split('\n').Where(line => !rules.IsComment(line)).SkipWhile(line => !IsBlank(line));
        var paragraph = body.Reverse().SkipWhile(IsBlank).TakeWhile(line => !IsBlank(line)).Reverse().ToList();
        int trailers = 0, others = 0;
        bool inTrailer = false;
        foreach (string line in paragraph)
        {
            // An indented line goes on with the line before it.
            bool startsTrailer = IsGits(line) || KeyOf(line) is not null;
            inTrailer = startsTrailer || (inTrailer && IsIndented(line));
            trailers += startsTrailer ? 1 : 0;
            others += inTrailer ? 0 : 1;
        }

        // With one well-known trailer among them, a quarter of the lines is enough.
        bool isBlock = others == 0 || (others <= 3 * trailers && paragraph.Exists(IsWellKnown));
        return isBlock ? paragraph : [];
    }

    private string? KeyOf(string line)
    {
        int separator = line.AsSpan().IndexOfAny(repository.Config.Get("trailer.separators") ?? ":");
        string key = line[..Math.Max(separator, 0)].TrimEnd(' ', '\t');
        return key.Length > 0 && key.All(letter => char.IsAsciiLetterOrDigit(letter) || letter == '-') ? key : null;
    }

    private bool IsWellKnown(string line)
    {
        var config = repository.Config;
        var names = config.Subsections("trailer")
            .SelectMany(name => new[] { name, config.Get($"trailer.{name}.key") ?? name });
        return IsGits(line)
            || (KeyOf(line) is { } key && names.Any(name => name.StartsWith(key, StringComparison.OrdinalIgnoreCase)));
    }

    private string Committer()
    {
        string identity = commits.Identity("committer");
        return identity[..(identity.LastIndexOf('>') + 1)];
    }
}
