using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Commands.History;

/// <summary>The text of a list of instructions. See "Interactive mode" in git-rebase(1).</summary>
internal static class TodoList
{
    /// <summary>
    /// The help is for the list that the user edits. Git has no letter for a verb that has none here.
    /// </summary>
    private static readonly (Verb Verb, string Word, string Operand, string? Help)[] Verbs =
    [
        (Verb.Pick, "pick", "COMMIT", "copy the commit"),
        (Verb.Reword, "reword", "COMMIT", "copy it, and open an editor on its message"),
        (Verb.Edit, "edit", "COMMIT", "copy it, and stop so that it can be amended"),
        (Verb.Squash, "squash", "COMMIT", "add it to the commit above, and edit both messages"),
        (Verb.Fixup, "fixup", "COMMIT", "add it and keep the message above; -C takes its own, -c edits that"),
        (Verb.Exec, "exec", "COMMAND", "run a shell command, and stop if it fails"),
        (Verb.Break, "break", "", "stop until 'pcheckout rebase --continue'"),
        (Verb.Drop, "drop", "COMMIT", "leave the commit out"),
        (Verb.UpdateRef, "update-ref", "REF", "move the ref here when the rebase ends"),
        (Verb.Revert, "revert", "COMMIT", null),
        (Verb.Noop, "noop", "", null),
    ];

    public static IEnumerable<string> Help => Verbs.Where(verb => verb.Help is not null)
        .Select(verb => $"{$"{Letter(verb.Verb)}, {verb.Word} {verb.Operand}",-18} {verb.Help}");

    public static string Word(Verb verb) => Array.Find(Verbs, known => known.Verb == verb).Word;

    /// <summary>The first instruction that only git follows, or null.</summary>
    public static string? GitsOwnIn(string text) =>
        text.Split('\n').Select(line => Cut(line).Word).FirstOrDefault(IsGits);

    /// <summary>How many of the lines are not comments.</summary>
    public static int Count(IRepository repository, IEnumerable<Instruction> lines)
    {
        string comment = MessageRules.CommentOf(repository.Config);
        return lines.Count(line => line.Verb != Verb.Text || !IsComment(line.Text, comment));
    }

    /// <param name="id">Spells a commit's id; null for all of it.</param>
    /// <param name="abbreviates">Whether a verb is its letter alone.</param>
    public static string Line(Instruction line, Func<ObjectId, string>? id = null, bool abbreviates = false)
    {
        string?[] words =
        [
            line.Verb == Verb.Text ? null : (abbreviates ? Letter(line.Verb) : null) ?? Word(line.Verb),
            line.Flag,
            line.Commit is { } commit ? id?.Invoke(commit.Id) ?? commit.Id.ToString() : null,
            line.Text,
        ];
        return string.Join(' ', words.Where(word => !string.IsNullOrEmpty(word)));
    }

    /// <summary>Every line, so that writing them again loses nothing. One that is wrong says why.</summary>
    public static Instruction[] Parse(IRepository repository, Commits commits, string text)
    {
        string comment = MessageRules.CommentOf(repository.Config);
        string[] lines = text == "" ? [] : [.. text.TrimEnd('\n').Split('\n').Select(line => line.TrimEnd('\r'))];
        var parsed = Array.ConvertAll(lines, line => Read(line, comment));
        var ids = Resolve(repository, parsed.Select(line => line.Revision).OfType<string>());
        return
        [
            .. parsed.Zip(lines, (line, whole) => line.Revision is null ? line.Instruction
                : ids.TryGetValue(line.Revision, out var id) ? line.Instruction with { Commit = commits.Read(id) }
                : Wrong(whole, $"could not parse '{line.Revision}': it names no commit")),
        ];
    }

    private static string? Letter(Verb verb) =>
        verb is Verb.Revert or Verb.Noop ? null : verb == Verb.Exec ? "x" : Word(verb)[..1];

    private static bool IsGits(string word) => word is "label" or "l" or "reset" or "t" or "merge" or "m";

    private static bool IsComment(string line, string comment) =>
        line.Trim() == "" || line.TrimStart().StartsWith(comment, StringComparison.Ordinal);

    private static Instruction Wrong(string line, string problem) => new(Verb.Text, Text: line) { Problem = problem };

    private static (string Word, string After) Cut(string text) =>
        text.TrimStart(' ', '\t').Split([' ', '\t'], 2) is [var word, var after]
            ? (word, after.TrimStart(' ', '\t'))
            : (text.Trim(), "");

    private static (Instruction Instruction, string? Revision) Read(string line, string comment)
    {
        if (IsComment(line, comment))
        {
            return (new(Verb.Text, Text: line), null);
        }

        var (word, rest) = Cut(line);
        var (verb, known, operand, _) = Array.Find(Verbs, verb => verb.Word == word || Letter(verb.Verb) == word);
        string? flag = verb == Verb.Fixup && rest is ['-', 'C' or 'c', ..] ? rest[..2] : null;
        var (revision, remark) = Cut(rest[(flag?.Length ?? 0)..]);
        string? problem = known switch
        {
            null => IsGits(word)
                ? $"only git follows '{word}', and --continue leaves it to git"
                : $"invalid command '{word}'",
            _ when operand == "" => rest == "" ? null : $"{known} does not accept arguments",
            _ when revision == "" => $"missing arguments for {known}",
            _ when operand == "REF" && !(rest.Contains('/') && RefNames.IsValid(rest.TrimEnd())) =>
                "update-ref takes the full name of a ref, such as refs/heads/topic",
            _ => null,
        };
        return problem is not null ? (Wrong(line, problem), null)
            : operand == "COMMIT" ? (new(verb, Text: remark) { Flag = flag }, revision)
            : (new(verb, Text: verb == Verb.Exec ? rest : rest.TrimEnd()), null);
    }

    /// <summary>The commits that these names stand for, from one program however many they are.</summary>
    private static Dictionary<string, ObjectId> Resolve(IRepository repository, IEnumerable<string> revisions)
    {
        string[] names = [.. revisions.Distinct()];
        string[] answers = names.Length == 0 ? [] : ChildProcess
            .Run(
                repository.Git("cat-file", "--batch-check=%(objectname)"),
                string.Concat(names.Select(name => $"{name}^{{commit}}\n")))
            .OrThrow("find the commits of the list").Lines;
        return names.Zip(answers, (name, answer) => (name, id: ObjectId.TryParse(answer, out var id) ? id : default))
            .Where(found => !found.id.IsNone).ToDictionary();
    }
}
