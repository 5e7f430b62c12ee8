using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;
using static ParallelCheckout.Repository.StateFiles;

namespace ParallelCheckout.Commands.History;

/// <summary>
/// A sequence as git keeps it, so that either program can go on with it: a rebase in <c>rebase-merge</c>, a series of
/// picks in <c>sequencer</c>. A merge has no list, and keeps only its autostash.
/// </summary>
internal static class SequenceFiles
{
    public const string RebaseList = $"{RebaseFolder}/git-rebase-todo";
    public const string PausedMessage = $"{RebaseFolder}/message";
    public const string FinalFixup = $"{RebaseFolder}/message-fixup";
    public const string Detached = "detached HEAD";

    /// <summary>What git writes for an option that pcheckout lacks.</summary>
    private static readonly string[] GitsOwnFiles = ["squash-onto", "cdate_is_adate", "ignore_date", "trailer"];

    /// <summary>Null unless no rebase has stopped, or only git can do this with it.</summary>
    /// <param name="goesOn">False for what needs neither its list nor its options.</param>
    public static CheckoutException? WhyNotOurRebase(IRepository repository, bool goesOn)
    {
        var folder = new Folder(repository, RebaseFolder);
        if (Exists(repository, ApplyFolder) || folder.Has("refs-to-delete"))
        {
            return Route.Gits("A rebase that was begun with --apply or --rebase-merges");
        }

        return !Exists(repository, RebaseFolder) ? CheckoutException.Fatal(GitPhrases.NoRebase)
            : !goesOn ? null
            : Array.Find(GitsOwnFiles, folder.Has) is { } file
                ? Route.Gits($"Going on with a rebase that has left {RebaseFolder}/{file}")
            : TodoList.GitsOwnIn(Read(repository, RebaseList) ?? "") is { } word
                ? Route.Gits($"The instruction '{word}' in {RebaseList}")
            : null;
    }

    /// <summary>What a stopped rebase has saved of its options. The rest says how this run talks to the user.</summary>
    public static HistoryOptions RebaseOptions(IRepository repository, HistoryOptions options)
    {
        var folder = new Folder(repository, RebaseFolder);
        return options with
        {
            FastForwards = !folder.Has("signoff"),
            AllowsEmpty = true,
            Redundant = RedundantFrom(folder.Has("drop_redundant_commits"), folder.Has("keep_redundant_commits")),
            ReschedulesExec = folder.Has("reschedule-failed-exec"),
            IsVerbose = folder.Has("verbose"),
            Strategy = folder.Line("strategy"),
            StrategyOptions = folder.Line("strategy_opts") switch
            {
                null or "" => [],
                ['"', .. var inner, '"'] when !inner.Contains('\\') => inner.Split("\" \""),
                var other => throw Route.Gits($"The list of strategy options {other}"),
            },
            RerereAutoUpdate = folder.Line("allow_rerere_autoupdate") is { } flag
                ? flag == Rerere.AutoUpdateFlag(true)
                : null,
            SignOff = folder.Has("signoff"),
            Sign = folder.Has("gpg_sign_opt"),
            Key = folder.Line("gpg_sign_opt") is ['-', 'S', .. var key] ? key : "",
            Quiet = options.Quiet || folder.Has("quiet"),
            Edit = false,
        };
    }

    /// <summary>
    /// The id that the file holds, though git may have pruned its commit; null if there is no autostash.
    /// </summary>
    public static string? RebaseAutostash(IRepository repository) =>
        new Folder(repository, RebaseFolder).Line("autostash") is { Length: > 0 } text ? text : null;

    public static Head RebaseStart(IRepository repository)
    {
        var folder = new Folder(repository, RebaseFolder);
        string name = folder.Line("head-name") ?? throw folder.Damaged("head-name");
        return new Head(name.StartsWith("refs/", StringComparison.Ordinal) ? name : null, folder.NeededId("orig-head"));
    }

    /// <summary>How far a stopped rebase has come.</summary>
    public static Sequence ReadRebase(Sequencer sequencer, Sequence sequence)
    {
        var repository = sequencer.Workspace.Repository;
        var folder = new Folder(repository, RebaseFolder);

        // The file holds three assignments for sh.
        string?[] author = Array.ConvertAll(folder.Lines("author-script"), line =>
            line.Split('=', 2) is [_, ['\'', .. var quoted, '\'']]
                ? quoted.Replace(@"'\''", "'", StringComparison.Ordinal)
                : null);
        return WithListOnDisk(sequencer, sequence) with
        {
            Start = RebaseStart(repository),
            Onto = folder.NeededId("onto"),
            Done = [.. folder.Lines("done").Select(line => new Instruction(Verb.Text, Text: line))],
            Rewritten = [.. folder.Lines("rewritten-list")],
            RewrittenAsHead = folder.Lines("rewritten-pending"),
            Fixups = folder.Lines("current-fixups") is [_, ..] lines
                ? new Fixups(lines, folder.NeededText("message-squash"), folder.Text("message-fixup"))
                : null,
            Pause = new Pause(
                folder.Id("stopped-sha"),
                folder.Text("message"),
                author is [{ } name, { } email, ['@', .. var date]] ? new Author($"{name} <{email}> {date}") : null,
                folder.Id("amend")),
        };
    }

    /// <summary>
    /// With what <c>--edit-todo</c> or an editor may have changed. A missing list must not pass for empty.
    /// </summary>
    public static Sequence WithListOnDisk(Sequencer sequencer, Sequence sequence)
    {
        var repository = sequencer.Workspace.Repository;
        var folder = new Folder(repository, RebaseFolder);
        ObjectId IdIn(string text) => ObjectId.TryParse(text, out var id)
            ? (id == repository.Format.Zero ? default : id)
            : throw folder.Damaged("update-refs");
        Instruction[] Parse(string text) => TodoList.Parse(repository, sequencer.Commits, text);

        string list = folder.NeededText("git-rebase-todo");
        bool mayLack = folder.Has("dropped");
        bool isAsWritten = list == Text(sequence.Todo) && sequence.Todo.All(line => line.Verb != Verb.Text);
        return (isAsWritten ? sequence : sequence.WithTodo(Parse(list))) with
        {
            MayLackCommits = mayLack,
            Offered = sequence.Offered ?? (mayLack ? Parse(folder.Text("git-rebase-todo.backup") ?? "") : null),
            RefUpdates =
            [
                .. folder.Lines("update-refs").Chunk(3).Select(record =>
                    record is [var name, var from, var to] && RefNames.IsValid(name)
                        ? new RefUpdate(name, IdIn(from), IdIn(to))
                        : throw folder.Damaged("update-refs")),
            ],
        };
    }

    /// <summary>Where a series began, and where it left HEAD; null if none has stopped.</summary>
    public static (ObjectId Start, ObjectId Last)? SeriesHeads(IRepository repository) =>
        new Folder(repository, SeriesFolder) is var folder && folder.Has("head")
            ? (folder.Id("head"), folder.Id("abort-safety"))
            : null;

    /// <inheritdoc cref="RebaseOptions"/>
    public static HistoryOptions SeriesOptions(IRepository repository, HistoryOptions options)
    {
        var saved = new GitConfig(
            ConfigParser.Read(PathOf(repository, $"{SeriesFolder}/opts"), ConfigScope.Local), []);
        bool Is(string name) => saved.GetBool($"options.{name}") == true;
        return options with
        {
            NoCommit = Is("no-commit"),
            Mainline = (int?)saved.GetInt("options.mainline"),
            RecordsOrigin = Is("record-origin"),
            FastForwards = Is("allow-ff"),
            AllowsEmpty = Is("allow-empty"),
            Redundant = RedundantFrom(Is("drop-redundant-commits"), Is("keep-redundant-commits")),
            Strategy = saved.Get("options.strategy"),
            StrategyOptions = saved.GetAll("options.strategy-option"),
            RerereAutoUpdate = saved.GetBool("options.allow-rerere-auto"),
            SignOff = Is("signoff"),
            Sign = saved.Get("options.gpg-sign") is null ? options.Sign : true,
            Key = saved.Get("options.gpg-sign") ?? options.Key,
            Edit = saved.GetBool("options.edit") ?? options.Edit,
            Cleanup = saved.Get("options.default-msg-cleanup") ?? options.Cleanup,
        };
    }

    /// <summary>The list of a series begins with the pick at which it stopped.</summary>
    public static Sequence ReadSeries(Sequencer sequencer, Sequence sequence)
    {
        var repository = sequencer.Workspace.Repository;
        var folder = new Folder(repository, SeriesFolder);
        var lines = TodoEditor.WithoutComments(
            sequence.WithTodo(TodoList.Parse(repository, sequencer.Commits, folder.NeededText("todo")))).Todo;
        var verb = sequence.Options.Reverts ? Verb.Revert : Verb.Pick;
        if (lines.FirstOrDefault(line => line.Verb != verb) is { } wrong)
        {
            throw CheckoutException.Fatal(
                $"a {sequence.Options.Command} cannot follow this line of '{folder.PathOf("todo")}':\n"
                + $"\t{TodoList.Line(wrong)}\nMend or remove it there.");
        }

        var start = new Head(null, folder.Id("head"));
        return sequence with { IsSeries = true, Start = start, Done = [lines.Peek()], Todo = lines.Pop() };
    }

    /// <summary>Adds the steps that save the sequence.</summary>
    public static Sequence Write(Workspace workspace, Sequence sequence)
    {
        var (folder, files) = sequence.Options.IsRebase
            ? (RebaseFolder, OfRebase(workspace.Repository, sequence))
            : (SeriesFolder, sequence.IsSeries ? OfSeries(workspace, sequence) : []);
        sequence = files.Aggregate(sequence, (earlier, file) => earlier.Write($"{folder}/{file.Name}", file.Text));
        return sequence.Options.Command switch
        {
            GitInProgress.Rebase => sequence.Mark(RebaseHead, sequence.Pause?.Commit ?? default),
            GitInProgress.Merge when !sequence.Autostash.IsNone => sequence.Mark(Autostash, sequence.Autostash),
            _ => sequence,
        };
    }

    /// <summary>Adds the steps that remove what <see cref="Write"/> saves.</summary>
    public static Sequence Remove(IRepository repository, Sequence sequence) => sequence.Options.Command switch
    {
        GitInProgress.Rebase => sequence.Take(WriteStateFile.RemoveFolder(repository, RebaseFolder)),
        GitInProgress.Merge when !sequence.Autostash.IsNone => sequence.Mark(Autostash, default),
        _ => sequence.Take(sequence.IsSeries ? WriteStateFile.RemoveFolder(repository, SeriesFolder) : []),
    };

    private static (string Name, string? Text)[] OfRebase(IRepository repository, Sequence sequence)
    {
        var (options, pause) = (sequence.Options, sequence.Pause);
        int begun = TodoList.Count(repository, sequence.Done);
        static string? Flag(bool isSet) => isSet ? "" : null;
        static string? Line(object? value) => value is null or ObjectId { IsNone: true } ? null : $"{value}\n";
        static string? Lines(IEnumerable<string> lines) =>
            string.Concat(lines.Select(Line)) is not "" and var text ? text : null;
        ObjectId OrZero(ObjectId id) => id.IsNone ? repository.Format.Zero : id;
        var updates = sequence.RefUpdates.Select(move => $"{move.Name}\n{OrZero(move.From)}\n{OrZero(move.To)}");
        var author = pause?.Author?.Variables.Select(set => $"{set.Name}={Programs.ShellWord(set.Value)}");
        string strategyOptions = string.Join(' ', options.StrategyOptions.Select(Quote));
        return
        [
            ("head-name", Line(sequence.Start.Branch ?? Detached)),
            ("orig-head", Line(sequence.Start.Commit)),
            ("onto", Line(sequence.Onto)),
            ("autostash", Line(sequence.Autostash)),
            ("git-rebase-todo", Text(sequence.Todo)),
            .. sequence.Offered is { } offered
                ? [("git-rebase-todo.backup", Text(offered))]
                : Array.Empty<(string, string?)>(),
            ("dropped", Flag(sequence.MayLackCommits)),
            ("done", sequence.Done.IsEmpty ? null : Text(sequence.Done.Reverse())),
            ("msgnum", begun == 0 ? null : Line(begun)),
            ("end", begun == 0 ? null : Line(begun + TodoList.Count(repository, sequence.Todo))),
            ("rewritten-list", Lines(sequence.Rewritten.Reverse())),
            ("rewritten-pending", Lines(sequence.RewrittenAsHead)),
            ("update-refs", Lines(updates)),
            ("current-fixups", sequence.Fixups is { } fixups ? string.Join('\n', fixups.Lines) : null),
            ("message-squash", sequence.Fixups?.Combined),
            ("message-fixup", sequence.Fixups?.Final),
            ("stopped-sha", Line(pause?.Commit)),
            ("message", pause?.Message),
            ("amend", Line(pause?.Amends)),
            ("author-script", Lines(author ?? [])),
            .. pause is null ? [("patch", null)] : Array.Empty<(string, string?)>(),
            ("strategy", Line(options.Strategy ?? (options.StrategyOptions.Count > 0 ? "ort" : null))),
            ("strategy_opts", strategyOptions == "" ? null : Line(strategyOptions)),
            ("allow_rerere_autoupdate", Line(Rerere.AutoUpdateFlag(options.RerereAutoUpdate))),
            ("gpg_sign_opt", options.SigningKey(repository.Config) is { } key ? Line($"-S{key}") : null),
            ("signoff", options.SignOff ? Line("--signoff") : null),
            ("interactive", ""),
            ("quiet", Flag(options.Quiet)),
            ("verbose", Flag(options.IsVerbose)),
            ("reschedule-failed-exec", Flag(options.ReschedulesExec == true)),
            ("no-reschedule-failed-exec", Flag(options.ReschedulesExec != true)),
            ("drop_redundant_commits", Flag(options.Redundant == Redundant.Drop)),
            ("keep_redundant_commits", Flag(options.Redundant == Redundant.Keep)),
        ];
    }

    private static (string Name, string? Text)[] OfSeries(Workspace workspace, Sequence sequence)
    {
        var (repository, options) = (workspace.Repository, sequence.Options);
        static string? Flag(bool isSet) => isSet ? "true" : null;
        static string? Choice(bool? value) => value?.ToString().ToLowerInvariant();
        (string Name, string? Value)[] settings =
        [
            ("no-commit", Flag(options.NoCommit)),
            ("edit", Choice(options.Edit)),
            ("allow-empty", Flag(options.AllowsEmpty || options.Redundant == Redundant.Keep)),
            ("drop-redundant-commits", Flag(options.Redundant == Redundant.Drop)),
            ("keep-redundant-commits", Flag(options.Redundant == Redundant.Keep)),
            ("signoff", Flag(options.SignOff)),
            ("record-origin", Flag(options.RecordsOrigin)),
            ("allow-ff", Flag(options.FastForwards)),
            ("mainline", options.Mainline is null ? null : $"{options.Mainline}"),
            ("strategy", options.Strategy),
            ("gpg-sign", options.SigningKey(repository.Config)),
            .. options.StrategyOptions.Select(option => ("strategy-option", (string?)option)),
            ("allow-rerere-auto", Choice(options.RerereAutoUpdate)),
            ("default-msg-cleanup", options.Cleanup == "default" ? "strip" : options.Cleanup),
        ];
        string lines = string.Concat(settings
            .Where(setting => setting.Value is not null)
            .Select(setting => $"\t{setting.Name} = {Quote(setting.Value!)}\n"));
        return
        [
            ("head", $"{(sequence.Start.Commit.IsNone ? repository.Format.Zero : sequence.Start.Commit)}\n"),
            ("abort-safety", sequence.Head.Commit.IsNone ? "" : $"{sequence.Head.Commit}\n"),
            ("opts", lines == "" ? null : $"[options]\n{lines}"),
            ("todo", Text(sequence.Done.Take(1).Concat(sequence.Todo), id => Revisions.Abbreviate(workspace, id))),
        ];
    }

    private static string Text(IEnumerable<Instruction> lines, Func<ObjectId, string>? id = null) =>
        string.Concat(lines.Select(line => TodoList.Line(line, id) + "\n"));

    /// <summary>The text between double quotes, as both a configuration file and a list of options take it.</summary>
    private static string Quote(string text) => $"\"{ConfigFile.Escaped(text)}\"";

    /// <summary>Git stores the choice as two flags.</summary>
    private static Redundant RedundantFrom(bool drops, bool keeps) =>
        keeps ? Redundant.Keep : drops ? Redundant.Drop : Redundant.Stop;

    private sealed class Folder(IRepository repository, string folder)
    {
        public string PathOf(string name) => StateFiles.PathOf(repository, $"{folder}/{name}");

        public bool Has(string name) => Path.Exists(PathOf(name));

        public string? Text(string name) => TextFiles.Read(PathOf(name));

        public string NeededText(string name) => Text(name) ?? throw Damaged(name);

        public string? Line(string name) => TextFiles.ReadLine(PathOf(name));

        public string[] Lines(string name) =>
            (Text(name) ?? "").Split(['\r', '\n'], StringSplitOptions.RemoveEmptyEntries);

        /// <summary>None when the file is missing or empty, or holds the id of all zeros.</summary>
        public ObjectId Id(string name) => (Line(name) ?? "") is var text && text.TrimEnd('0') == "" ? default
            : ObjectId.TryParse(text, out var id) ? id
            : throw Damaged(name);

        public ObjectId NeededId(string name) => Id(name) is { IsNone: false } id ? id : throw Damaged(name);

        public CheckoutException Damaged(string name) => CheckoutException.Refused(
            $"'{PathOf(name)}' is missing or damaged. The command's --abort goes back to its start, "
            + "and --quit forgets it and keeps your files.");
    }
}
