using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Commands.History;

/// <summary>A cherry-pick or revert of several commits, as git keeps it in the <c>sequencer</c> folder.</summary>
/// <param name="Start">Where HEAD was.</param>
/// <param name="Todo">The commit being worked on, then those that wait.</param>
internal sealed record PickSeries(PickRules Rules, ObjectId Start, Queue<CommitInfo> Todo)
{
    public const string Folder = "sequencer";

    /// <summary>Null when no series has stopped.</summary>
    public static PickKind? KindOf(IRepository repository) =>
        StateFiles.Read(repository, $"{Folder}/todo")?.TrimStart() switch
        {
            ['p', ..] => PickKind.CherryPick,
            ['r', ..] => PickKind.Revert,
            _ => null,
        };

    public static ObjectId StartOf(IRepository repository) => StateFiles.ReadId(repository, $"{Folder}/head");

    /// <summary>Where the series left HEAD. If it is elsewhere now, the user has moved it.</summary>
    public static ObjectId LastHeadOf(IRepository repository) =>
        StateFiles.ReadId(repository, $"{Folder}/abort-safety");

    public static void SaveLastHead(PendingCheckout pending) =>
        pending.Steps.Write($"{Folder}/abort-safety", pending.Head.Commit.IsNone ? "" : $"{pending.Head.Commit}\n");

    /// <param name="rules">The kind that is expected, and how this run is to talk to the user.</param>
    public static PickSeries? Read(IRepository repository, PickRules rules)
    {
        if (KindOf(repository) is not { } kind)
        {
            return null;
        }

        if (kind != rules.Kind)
        {
            string other = new PickRules(kind).Command;
            throw CheckoutException.Fatal(
                $"A {other} is in progress, not a {rules.Command}. Use 'pcheckout {other}' for it.");
        }

        var todo = TodoList.Read(repository, $"{Folder}/todo", Verb(kind));
        return new PickSeries(ReadRules(repository, rules), StartOf(repository), new(todo));
    }

    public void Save(PendingCheckout pending)
    {
        var zero = pending.Workspace.Repository.Format.Zero;
        pending.Steps.Write($"{Folder}/head", $"{(Start.IsNone ? zero : Start)}\n");
        SaveLastHead(pending);
        pending.Steps.Write($"{Folder}/opts", Settings(pending.Workspace.Repository.Config));
        pending.Steps.Write(
            $"{Folder}/todo",
            string.Concat(Todo.Select(commit => $"{Verb(Rules.Kind)} {commit.ShortId} {commit.Subject}\n")));
    }

    private static string Verb(PickKind kind) => kind == PickKind.Revert ? "revert" : "pick";

    private static PickRules ReadRules(IRepository repository, PickRules rules)
    {
        var saved = new GitConfig(
            ConfigParser.Read(StateFiles.PathOf(repository, $"{Folder}/opts"), ConfigScope.Local), []);
        bool Is(string name) => saved.GetBool($"options.{name}") == true;
        return rules with
        {
            NoCommit = Is("no-commit"),
            Mainline = (int?)saved.GetInt("options.mainline"),
            RecordsOrigin = Is("record-origin"),
            FastForwards = Is("allow-ff"),
            AllowsEmpty = Is("allow-empty"),
            Redundant = StateFiles.RedundantFrom(Is("drop-redundant-commits"), Is("keep-redundant-commits")),
            Options = rules.Options with
            {
                Strategy = saved.Get("options.strategy"),
                StrategyOptions = saved.GetAll("options.strategy-option"),
                RerereAutoUpdate = saved.GetBool("options.allow-rerere-auto"),
                SignOff = Is("signoff"),
                Sign = saved.Get("options.gpg-sign") is null ? rules.Options.Sign : true,
                Key = saved.Get("options.gpg-sign") ?? rules.Options.Key,
                Edit = saved.GetBool("options.edit") ?? rules.Options.Edit,
                Cleanup = saved.Get("options.default-msg-cleanup") ?? rules.Options.Cleanup,
            },
        };
    }

    private string? Settings(GitConfig config)
    {
        var options = Rules.Options;
        static string? Flag(bool isSet) => isSet ? "true" : null;
        static string? Choice(bool? value) => value?.ToString().ToLowerInvariant();
        (string Name, string? Value)[] settings =
        [
            ("no-commit", Flag(Rules.NoCommit)),
            ("edit", Choice(options.Edit)),
            ("allow-empty", Flag(Rules.AllowsEmpty || Rules.Redundant == Redundant.Keep)),
            ("drop-redundant-commits", Flag(Rules.Redundant == Redundant.Drop)),
            ("keep-redundant-commits", Flag(Rules.Redundant == Redundant.Keep)),
            ("signoff", Flag(options.SignOff == true)),
            ("record-origin", Flag(Rules.RecordsOrigin)),
            ("allow-ff", Flag(Rules.FastForwards)),
            ("mainline", Rules.Mainline is null ? null : $"{Rules.Mainline}"),
            ("strategy", options.Strategy),
            ("gpg-sign", options.SigningKey(config)),
            .. options.StrategyOptions.Select(option => ("strategy-option", (string?)option)),
            ("allow-rerere-auto", Choice(options.RerereAutoUpdate)),
            ("default-msg-cleanup", options.Cleanup == "default" ? "strip" : options.Cleanup),
        ];
        string lines = string.Concat(settings
            .Where(setting => setting.Value is not null)
            .Select(setting => $"\t{setting.Name} = {StateFiles.Quote(setting.Value!)}\n"));
        return lines == "" ? null : $"[options]\n{lines}";
    }
}
