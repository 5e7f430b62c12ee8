using System.CommandLine;
using ParallelCheckout.Cli.Output;
using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Commands.Stashing;
using ParallelCheckout.Patterns;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Cli.Commands;

internal sealed class StashCommand : WritingCommand
{
    private readonly Option message, all;
    private readonly Toggle untracked, keepIndex, staged, index;
    private readonly PathspecFile pathspecFile;

    public StashCommand()
        : base(
            "stash",
            "[push [--] [pathspec...] | pop [stash] | apply [stash] | branch name [stash]]",
            "Set local changes aside, or bring them back.")
    {
        message = Valued("text", "With push: describe the stash.", "--message", "-m");
        untracked = Toggle("With push: take untracked files too.", "--include-untracked", "-u");
        all = Flag("With push: take untracked and ignored files too.", "--all", "-a");
        keepIndex = Toggle("With push: leave what is staged in place as well.", "--keep-index", "-k");
        staged = Toggle("With push: take only what is staged.", "--staged", "-S");
        pathspecFile = new(this);
        index = Toggle("With pop and apply: stage again what was staged.", "--index");
    }

    protected override string[] Examples =>
        ["stash", "stash push -u -m 'Half a fix' src", "stash pop", "stash apply --index 1"];

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session)
    {
        string[] words = line.AllOperands(0, int.MaxValue);
        string? action = line.Operands.FirstOrDefault();
        Option[] ofPush =
            [message, untracked.On, untracked.Off, all, keepIndex.On, keepIndex.Off, staged.On, staged.Off];
        Option[] unfit = action switch
        {
            null or "push" => [index.On, index.Off],
            "save" => [index.On, index.Off, .. pathspecFile.Options],
            "pop" or "apply" => [.. ofPush, .. pathspecFile.Options],
            "branch" => [.. ofPush, .. pathspecFile.Options, index.On, index.Off, DryRun],
            _ => throw line.Misuse(
                $"'stash {GitPath.From(action)}' is not supported; the choices are push, save, pop, apply and branch."),
        };
        if (line.LastOf(unfit) is { } option)
        {
            return line.Misuse($"{option.Name} does not go with 'stash {action ?? "push"}'.");
        }

        // In "stash -u pop" git takes no word for an action.
        if (action is not null && line.Words[1] != action && line.Words[1].StartsWith('-'))
        {
            return line.Misuse($"Options go after 'stash {action}'.");
        }

        string[] operands = action is null ? words : words[1..];
        return action switch
        {
            null or "push" => Push(line, session, operands, line.Value(message)),
            "save" => Push(line, session, [], operands.Length > 0 ? string.Join(' ', operands) : line.Value(message)),
            "branch" => operands is [var name, .. var rest]
                ? Unstash(line, session, rest, new() { NewBranch = name })
                : CheckoutException.Fatal("No branch name specified. Give it after 'stash branch'."),
            _ => Unstash(line, session, operands, new() { RestoresIndex = line.Value(index), Drops = action == "pop" }),
        };
    }

    private Route<CheckoutReport> Push(CommandLine line, Session session, string[] pathspecs, string? description)
    {
        var request = new StashRequest
        {
            Message = description,
            Pathspecs = pathspecFile.Read(line, session, others: pathspecs.Length) ?? pathspecs,
            KeepsIndex = line.Value(keepIndex) == true,
            OnlyStaged = line.Value(staged) == true,
        };
        if (line.LastOf(untracked.On, untracked.Off, all) is { } scope && scope != untracked.Off)
        {
            request = request with { Untracked = scope == all ? UntrackedFiles.All : UntrackedFiles.NotIgnored };
        }

        if (request is { OnlyStaged: true, Untracked: not UntrackedFiles.None })
        {
            return CheckoutException.Refused("Can't use --staged and --include-untracked or --all at the same time.");
        }

        var workspace = Open(session);
        Pathspec.RequireSupported(request.Pathspecs);
        return request.OnlyStaged && ObjectMerge.WhyGits(workspace.Repository) is { } old ? old : Route.Ours(() =>
        {
            var result = StashPush.Run(workspace, request);
            session.Invocation.Feedback.Print(
                result.Commit.IsNone ? GitPhrases.NothingToStash : $"{GitPhrases.StashSaved} {result.Message}");
            return result.Report;
        });
    }

    private Route<CheckoutReport> Unstash(CommandLine line, Session session, string[] stashes, UnstashRequest request)
    {
        if (stashes.Length > 1)
        {
            return CheckoutException.Fatal($"Too many revisions specified: name one stash, not {stashes.Length}.");
        }

        var workspace = Open(session);
        return StashApply.Choose(workspace, request with { Stash = stashes.FirstOrDefault() })
            .Then(result => Tell(line, session, workspace, result, request.Drops));
    }

    private CheckoutReport Tell(
        CommandLine line, Session session, Workspace workspace, UnstashResult result, bool drops)
    {
        var feedback = session.Invocation.Feedback;
        if (result.NotRestored.Count > 0)
        {
            string paths = string.Concat(result.NotRestored.Select(path => $"\t{path} already exists, no checkout\n"));
            feedback.Warn(
                $"could not restore untracked files from stash:\n{paths}'git show {result.Name}^3:PATH' prints one.");
        }

        if (!line.Has(Quiet) && !session.Invocation.DryRun)
        {
            bool hasColour = session.Terminal.OutputDisplay == Display.Colour;
            string status = GitStatus.Text(workspace.Repository, hasColour);
            feedback.Print(status.EndsWith('\n') ? status[..^1] : status);
        }

        if (result.WasDropped)
        {
            feedback.Print($"Dropped {result.Name} ({result.Commit})");
        }
        else if (drops && !session.Invocation.DryRun)
        {
            feedback.Print("The stash entry is kept in case you need it again.", always: true);
        }

        return result.Report;
    }
}
