namespace ParallelCheckout.Commands.History;

/// <summary>
/// A run of fixups and squashes, and the message that it has gathered. The numbered headings are git's, since either
/// program may have to go on with the other's text.
/// </summary>
/// <param name="Lines">The instructions so far.</param>
/// <param name="Combined">Every message under a heading. Those that do not count are comments.</param>
/// <param name="Final">The message that the run would end with unasked; null if an editor is to open.</param>
internal sealed record Fixups(string[] Lines, string Combined, string? Final)
{
    public bool NeedsEditor => Has("squash") || Has("fixup -c");

    /// <summary>Before the first of them, with the message of the commit that they go into.</summary>
    public static Fixups Into(string message, MessageRules rules) =>
        new([], $"{rules.Comment}\n{Heading(rules, 1, counts: true)}{message}", message);

    /// <param name="signOff">Is applied to a message that replaces the others.</param>
    public Fixups With(Instruction line, MessageRules rules, Func<string, string> signOff)
    {
        string text = Combined, message = line.Commit!.Message;
        int number = Lines.Length + 2;
        bool counts = line.Verb == Verb.Squash || line.Flag is not null;
        bool replaces = line.Flag is not null && !Has("squash");
        for (int earlier = 1; replaces && earlier < number; earlier++)
        {
            text = Skipping(text, earlier, rules);
        }

        // The subject that --autosquash went by is no part of the message.
        bool isMarker = message.StartsWith("amend!", StringComparison.Ordinal)
            || (!replaces && message.Split('!', 2) is ["squash" or "fixup", _]);
        int hidden = !counts ? message.Length
            : isMarker ? string.Join('\n', message.Split('\n').TakeWhile(text => text.Trim() != "")).Length + 1
            : 0;
        hidden = Math.Min(hidden, message.Length);
        string kept = replaces ? signOff(message[hidden..]) : message[hidden..];
        return new Fixups(
            [.. Lines, TodoList.Line(line with { Flag = line.Flag == "-c" ? "-c" : null, Text = "" })],
            $"{rules.Comment} This is a combination of {number} commits."
                + (rules.IsComment(text) ? text[Math.Max(text.IndexOf('\n'), 0)..] : text)
                + $"\n{Heading(rules, number, counts)}{rules.Commented(Split(message[..hidden]))}{kept}",
            !counts ? Final : replaces && line.Flag == "-C" && Final is not null ? kept.TrimStart('\n') : null);
    }

    private static string Heading(MessageRules rules, int number, bool counts) => (number, counts) switch
    {
        (1, true) => $"{rules.Comment} This is the 1st commit message:\n\n",
        (1, false) => $"{rules.Comment} The 1st commit message will be skipped:\n\n",
        (_, true) => $"{rules.Comment} This is the commit message #{number}:\n\n",
        (_, false) => $"{rules.Comment} The commit message #{number} will be skipped:\n\n",
    };

    /// <summary>Turns one of the messages into comments.</summary>
    private static string Skipping(string text, int number, MessageRules rules)
    {
        if (text.Split(Heading(rules, number, counts: true), 2) is not [var before, var rest])
        {
            return text;
        }

        string body = rest.Split(
            [$"\n{Heading(rules, number + 1, true)}", $"\n{Heading(rules, number + 1, false)}"], 2, default)[0];
        string[] lines = Split(body);
        return before + Heading(rules, number, counts: false)
            + string.Concat(lines.TakeWhile(rules.IsComment).Select(line => line + "\n"))
            + rules.Commented(lines.SkipWhile(rules.IsComment)) + rest[body.Length..];
    }

    private static string[] Split(string text) => text == "" ? [] : (text[^1] == '\n' ? text[..^1] : text).Split('\n');

    private bool Has(string start) => Array.Exists(Lines, line => line.StartsWith(start, StringComparison.Ordinal));
}
