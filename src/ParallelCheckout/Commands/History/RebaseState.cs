using System.Text;
using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Commands.History;

/// <summary>A rebase under way, as git keeps it in the <c>rebase-merge</c> folder.</summary>
/// <param name="Original">The branch that is being rebased, and where it is until the end.</param>
internal sealed record RebaseState(Head Original, ObjectId Onto, PickRules Rules)
{
    public const string Folder = "rebase-merge";
    public const string MessageFile = $"{Folder}/message";
    public const string AutostashFile = $"{Folder}/autostash";

    private const string Detached = "detached HEAD";

    /// <summary>What git writes for an interactive rebase, or for an option that pcheckout lacks.</summary>
    private static readonly string[] GitsOwnFiles =
    [
        "amend", "current-fixups", "rewritten-pending", "dropped", "squash-onto", "update-refs",
        "cdate_is_adate", "ignore_date", "trailer", "verbose",
    ];

    public Queue<CommitInfo> Todo { get; init; } = [];

    /// <summary>The lines of the instructions that have been begun.</summary>
    public List<string> Done { get; init; } = [];

    /// <summary>For each commit that was copied, a line with the old id and the new.</summary>
    public StringBuilder Rewritten { get; init; } = new();

    public string HeadName => Original.Branch ?? Detached;

    public static string Instruction(PendingCheckout pending, CommitInfo commit)
    {
        string comment = MessageRules.CommentOf(pending.Workspace.Repository.Config);
        return $"pick {commit.Id} # {commit.Oneline}{(pending.IsEmpty(commit) ? $" {comment} empty" : "")}";
    }

    /// <summary>Refuses unless a rebase has stopped whose end pcheckout can bring about.</summary>
    public static void RequireStopped(IRepository repository)
    {
        if (StateFiles.Exists(repository, "rebase-apply") || StateFiles.Exists(repository, $"{Folder}/refs-to-delete"))
        {
            throw GitsOwn.Form("A rebase that was begun with --apply or --rebase-merges");
        }

        if (!StateFiles.Exists(repository, Folder))
        {
            throw CheckoutException.Fatal("no rebase in progress");
        }
    }

    public static Head ReadOriginal(IRepository repository)
    {
        string name = Line(repository, "head-name") ?? throw StateFiles.Damaged(repository, $"{Folder}/head-name");
        return new Head(
            name.StartsWith("refs/", StringComparison.Ordinal) ? name : null, RequiredId(repository, "orig-head"));
    }

    /// <param name="options">How this run is to talk to the user.</param>
    public static RebaseState Read(IRepository repository, HistoryOptions options)
    {
        bool Has(string name) => StateFiles.Exists(repository, $"{Folder}/{name}");
        if (Array.Find(GitsOwnFiles, Has) is { } foreign)
        {
            throw GitsOwn.Form($"Going on with a rebase that has left {Folder}/{foreign}");
        }

        options = options with
        {
            Strategy = Line(repository, "strategy"),
            StrategyOptions = SplitOptions(Line(repository, "strategy_opts") ?? ""),
            RerereAutoUpdate = Line(repository, "allow_rerere_autoupdate") is { } flag
                ? flag == "--rerere-autoupdate"
                : null,
            SignOff = Has("signoff"),
            Sign = Has("gpg_sign_opt"),
            Key = Line(repository, "gpg_sign_opt") is ['-', 'S', .. var key] ? key : "",
            Quiet = options.Quiet || Has("quiet"),
        };
        options.RequireStrategy(repository.Config);
        var rules = new PickRules(PickKind.Rebase)
        {
            Options = options with { Edit = false },
            FastForwards = !Has("signoff"),
            AllowsEmpty = true,
            Redundant = StateFiles.RedundantFrom(Has("drop_redundant_commits"), Has("keep_redundant_commits")),
        };
        return new RebaseState(ReadOriginal(repository), RequiredId(repository, "onto"), rules)
        {
            Todo = new(TodoList.Read(repository, $"{Folder}/git-rebase-todo", "pick")),
            Done = [.. (Line(repository, "done") ?? "").Split('\n', StringSplitOptions.RemoveEmptyEntries)],
            Rewritten = new(StateFiles.Read(repository, $"{Folder}/rewritten-list")),
        };
    }

    /// <summary>None when the rebase did not stop at a commit.</summary>
    public static ObjectId ReadStoppedAt(IRepository repository) =>
        StateFiles.ReadId(repository, $"{Folder}/stopped-sha");

    /// <summary>
    /// The author of the commit at which the rebase stopped. The file holds three assignments for sh.
    /// </summary>
    public static Author ReadAuthor(IRepository repository)
    {
        var values = (Line(repository, "author-script") ?? "").Split('\n').Select(line =>
            line.Split('=', 2) is [_, ['\'', .. var quoted, '\'']]
                ? quoted.Replace(@"'\''", "'", StringComparison.Ordinal)
                : null);
        return values.ToList() is [{ } name, { } email, ['@', .. var date]]
            ? new Author(name, email, date)
            : throw StateFiles.Damaged(repository, $"{Folder}/author-script");
    }

    /// <summary>Drops what belongs to the commit at which the rebase last stopped.</summary>
    public static void ForgetStop(PendingCheckout pending)
    {
        foreach (string name in new[] { "message", "stopped-sha", "author-script", "patch" })
        {
            pending.Steps.Write($"{Folder}/{name}", null);
        }
    }

    public static void SaveStop(PendingCheckout pending, CommitInfo commit, string message)
    {
        var script = commit.Author.Variables.Select(
            variable => $"{variable.Name}={Programs.ShellWord(variable.Value)}\n");
        pending.Steps.Write($"{Folder}/author-script", string.Concat(script));
        pending.Steps.Write($"{Folder}/stopped-sha", $"{commit.Id}\n");
        pending.Steps.Write(MessageFile, message);
        pending.Steps.SetRef("REBASE_HEAD", commit.Id);
    }

    public void Save(PendingCheckout pending)
    {
        var options = Rules.Options;
        void Put(string name, string? line) =>
            pending.Steps.Write($"{Folder}/{name}", line is null or "" ? line : line + "\n");
        void Flag(string name, bool isSet) => Put(name, isSet ? "" : null);

        Put("head-name", HeadName);
        Put("orig-head", Original.Commit.ToString());
        Put("onto", Onto.ToString());
        Put("git-rebase-todo", string.Join('\n', Todo.Select(commit => Instruction(pending, commit))));
        Put("done", string.Join('\n', Done));
        Put("msgnum", $"{Done.Count}");
        Put("end", $"{Done.Count + Todo.Count}");
        Put("rewritten-list", Rewritten.Length == 0 ? null : Rewritten.ToString().TrimEnd('\n'));
        Put("strategy", options.Strategy ?? (options.StrategyOptions.Count > 0 ? "ort" : null));
        Put(
            "strategy_opts",
            options.StrategyOptions.Count == 0
                ? null
                : string.Join(' ', options.StrategyOptions.Select(StateFiles.Quote)));
        Put("allow_rerere_autoupdate", Rerere.AutoUpdateFlag(options.RerereAutoUpdate));
        Put("gpg_sign_opt", options.SigningKey(pending.Workspace.Repository.Config) is { } key ? $"-S{key}" : null);
        Put("signoff", options.SignOff == true ? "--signoff" : null);
        Flag("interactive", true);
        Flag("quiet", options.Quiet);
        Flag("drop_redundant_commits", Rules.Redundant == Redundant.Drop);
        Flag("keep_redundant_commits", Rules.Redundant == Redundant.Keep);
    }

    private static string? Line(IRepository repository, string name) =>
        StateFiles.ReadLine(repository, $"{Folder}/{name}");

    private static ObjectId RequiredId(IRepository repository, string name) =>
        StateFiles.ReadId(repository, $"{Folder}/{name}") is { IsNone: false } id
            ? id
            : throw StateFiles.Damaged(repository, $"{Folder}/{name}");

    private static string[] SplitOptions(string text) => text switch
    {
        "" => [],
        ['"', .. var inner, '"'] when !inner.Contains('\\') => inner.Split("\" \""),
        _ => throw GitsOwn.Form($"The list of strategy options {text}"),
    };
}
