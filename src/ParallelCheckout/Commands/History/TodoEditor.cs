using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary>Lets the user edit a rebase's list, and judges what comes back.</summary>
internal static class TodoEditor
{
    /// <summary>The sequence with the list that the editor left, or with its own and false if that failed.</summary>
    /// <param name="title">The first line of the help.</param>
    public static (Sequence, bool) Edit(Sequencer sequencer, Sequence sequence, string title)
    {
        var workspace = sequencer.Workspace;
        var config = workspace.Repository.Config;
        var rules = new MessageRules(config, null);
        bool abbreviates = config.GetBool("rebase.abbreviateCommands") == true;
        string[] help =
        [
            title, "", .. TodoList.Help, "",
            "The lines are followed from the top, and may be put in another order.",
            "A commit whose line is removed is left out. With no line at all, a new rebase is given up.",
        ];
        string[] shown =
        [
            .. sequence.Todo.Select(
                line => TodoList.Line(line, id => Revisions.Abbreviate(workspace, id), abbreviates)),
            $"\n{rules.Commented(help).TrimEnd()}",
        ];

        // A list that is wrong already is no measure of what the user meant to keep.
        var before = Objection(workspace, sequence) is null ? sequence with { Offered = [.. sequence.Todo] } : sequence;
        var saved = sequencer.CheckOut(before.WithTodo(shown.Select(line => new Instruction(Verb.Text, Text: line))));
        if (!UserPrograms.Edit(workspace, sequence.Options, "GIT_SEQUENCE_EDITOR", SequenceFiles.RebaseList))
        {
            return (saved with { Todo = sequence.Todo }, false);
        }

        var edited = SequenceFiles.WithListOnDisk(sequencer, sequencer.Reload(saved));
        edited = WithRefUpdates(workspace.Repository, WithoutComments(edited));
        string dropped = Dropped(workspace, edited);
        if (dropped != "" && Is(workspace, "warn"))
        {
            workspace.Invocation.Feedback.Warn(dropped);
        }

        return (edited with { MayLackCommits = dropped != "" && Is(workspace, "error") }, true);
    }

    public static Sequence WithoutComments(Sequence sequence) =>
        sequence.WithTodo(sequence.Todo.Where(line => line is not { Verb: Verb.Text, Problem: null }));

    /// <summary>Keeps the refs that have their place or still a line, and adds those of new lines.</summary>
    public static Sequence WithRefUpdates(IRepository repository, Sequence sequence)
    {
        var names = sequence.Todo.Where(line => line.Verb == Verb.UpdateRef).Select(line => line.Text).ToHashSet();
        var updates = sequence.RefUpdates.Where(update => !update.To.IsNone || names.Contains(update.Name))
            .UnionBy(
                names.Select(name => new RefUpdate(name, repository.ReadRef(name), default)), update => update.Name);
        return sequence with { RefUpdates = [.. updates.OrderBy(update => update.Name, StringComparer.Ordinal)] };
    }

    /// <summary>The stop that names what is wrong with the list; null if it can be followed.</summary>
    public static Stop.Wait? Objection(Workspace workspace, Sequence sequence)
    {
        List<string> problems = [];
        bool hasCommit = !sequence.Done.IsEmpty;
        foreach (var (index, line) in sequence.Todo.Index())
        {
            string? problem = line switch
            {
                { IsFixup: true } when !hasCommit => $"cannot '{TodoList.Word(line.Verb)}' without a previous commit",
                { Commit.Parents.Length: > 1, DoesNothing: false } => "a merge commit cannot be copied; drop it",
                _ => line.Problem,
            };
            problems.AddRange(
                problem is null ? [] : [$"{problem}\nerror: invalid line {index + 1}: {TodoList.Line(line)}"]);
            hasCommit |= !line.DoesNothing || line.Problem is not null;
        }

        if (sequence.MayLackCommits && Is(workspace, "error") && Dropped(workspace, sequence) is not "" and var dropped)
        {
            problems.Add(dropped);
        }

        return problems.Count == 0 ? null : new Stop.Wait(
            HistoryOutcome.Halted,
            string.Concat(problems.Select(problem => $"error: {problem}\n"))
                + "Mend the list with 'pcheckout rebase --edit-todo', then run 'pcheckout rebase --continue'. "
                + "--abort goes back.");
    }

    private static bool Is(Workspace workspace, string level) =>
        level.Equals(workspace.Repository.Config.Get("rebase.missingCommitsCheck"), StringComparison.OrdinalIgnoreCase);

    /// <summary>Names the commits that were offered and have no line now; empty if there are none.</summary>
    private static string Dropped(Workspace workspace, Sequence sequence)
    {
        var missing = Enumerable.Reverse(sequence.Offered ?? []).Where(line => line.Commit is not null)
            .ExceptBy(sequence.Todo.Select(line => line.Commit?.Id), line => line.Commit?.Id);
        string list = string.Concat(
            missing.Select(line => $" - {Revisions.Abbreviate(workspace, line.Commit!.Id)} {line.Text}\n"));
        return list == ""
            ? ""
            : $"some commits may have been dropped accidentally.\n{list}Write 'drop' to leave one out.";
    }
}
