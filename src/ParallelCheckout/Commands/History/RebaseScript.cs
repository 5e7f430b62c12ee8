using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Commands.History;

/// <summary>What a rebase's options add to its plain list of picks.</summary>
internal static class RebaseScript
{
    public static List<Instruction> Of(
        IRepository repository, RebaseRequest request, Head start, List<Instruction> lines)
    {
        var config = repository.Config;
        lines = lines.Count == 0 ? [new Instruction(Verb.Noop)] : lines;
        lines = request.UpdatesRefs ?? config.GetBool("rebase.updateRefs") ?? false
            ? WithBranches(repository, start, lines)
            : lines;
        lines = request.Autosquash ?? (request.IsInteractive && config.GetBool("rebase.autoSquash") == true)
            ? Autosquashed(repository, lines)
            : lines;
        return WithCommands(lines, request.Commands);
    }

    /// <summary>A branch that a work tree has checked out stays, or its files would no longer be its own.</summary>
    private static List<Instruction> WithBranches(IRepository repository, Head start, List<Instruction> lines)
    {
        string? current = repository.ReadHead().Branch;
        var branches = Enumerable.Reverse(repository.Refs.List(RefNames.Heads))
            .Where(branch => branch.Name != current && branch.Name != start.Branch)
            .ToLookup(branch => branch.Id, branch => branch.Name);
        string comment = MessageRules.CommentOf(repository.Config);
        Instruction Update(string name) => repository.OtherWorktreeHolding(name) is { } folder
            ? new(Verb.Text, Text: $"{comment} Ref {name} checked out at '{folder}'")
            : new(Verb.UpdateRef, Text: name);
        return
        [
            .. lines.SelectMany(line => branches[line.Commit?.Id ?? default]
                .Where(name => repository.Refs.Read(name).Name == name).Select(Update).Prepend(line)),
        ];
    }

    /// <summary>
    /// Moves each "fixup! X" behind the earlier commit that X names: by subject, id or a subject's start.
    /// </summary>
    private static List<Instruction> Autosquashed(IRepository repository, List<Instruction> lines)
    {
        List<(string Subject, int At)> earlier = [];
        Dictionary<string, int> bySubject = [];
        var followers = lines.ConvertAll(_ => new List<(Instruction Line, int At)>());
        List<(Instruction Line, int At)> leaders = [];
        foreach (var (at, line) in lines.Index())
        {
            string subject = line.Commit?.Oneline ?? "", named = subject;
            while (named.Split("! ", 2) is ["fixup" or "squash" or "amend", var rest])
            {
                named = rest.TrimStart();
            }

            int? target = named == subject
                ? null
                : bySubject.TryGetValue(named, out int exact) ? exact : Find(named, at);
            if (target is null)
            {
                leaders.Add((line, at));
                bySubject.TryAdd(subject, at);
            }
            else
            {
                var verb = subject[0] == 's' ? Verb.Squash : Verb.Fixup;
                followers[target.Value].Add((line with { Verb = verb, Flag = subject[0] == 'a' ? "-C" : null }, at));
            }

            earlier.AddRange(line.Commit is null ? [] : [(subject, at)]);
        }

        return [.. leaders.SelectMany(WithFollowers)];

        IEnumerable<Instruction> WithFollowers((Instruction Line, int At) first) =>
            followers[first.At].SelectMany(WithFollowers).Prepend(first.Line);

        int? Find(string name, int before)
        {
            bool isShortId = name.Length >= 4 && name.All(char.IsAsciiHexDigit);
            var id = isShortId || name.Contains(' ') ? default : repository.Resolve($"{name}^{{commit}}");
            int byId = lines.FindIndex(0, before, line => line.Commit is { } commit && (isShortId
                ? commit.Id.ToString().StartsWith(name, StringComparison.OrdinalIgnoreCase)
                : commit.Id == id));
            int byStart = earlier.FindIndex(other => other.Subject.StartsWith(name, StringComparison.Ordinal));
            return byId >= 0 ? byId : byStart >= 0 ? earlier[byStart].At : null;
        }
    }

    /// <summary>They run after each commit, once all of its fixups are in it.</summary>
    private static List<Instruction> WithCommands(List<Instruction> lines, IReadOnlyList<string> commands) =>
    [
        .. lines.SelectMany((line, at) => line.Commit is null || lines.ElementAtOrDefault(at + 1) is { IsFixup: true }
            ? [line]
            : commands.Select(command => new Instruction(Verb.Exec, Text: command)).Prepend(line)),
    ];
}
