using System.CommandLine;
using ParallelCheckout.Cli.Output;
using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Commands.Stashing;
using ParallelCheckout.Patterns;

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
                ? Unstash(session, rest, new() { NewBranch = name })
                : CheckoutException.Fatal("No branch name specified. Give it after 'stash branch'."),
            _ => Unstash(session, operands, new() { RestoresIndex = line.Value(index), Drops = action == "pop" }),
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
            Untracked = line.LastOf(untracked.On, untracked.Off, all) is not { } scope || scope == untracked.Off
                ? UntrackedFiles.None
                : scope == all ? UntrackedFiles.All : UntrackedFiles.NotIgnored,
        };
        if (request is { OnlyStaged: true, Untracked: not UntrackedFiles.None })
        {
            return CheckoutException.Refused("Can't use --staged and --include-untracked or --all at the same time.");
        }

        var workspace = Open(session);
        Pathspec.RequireSupported(request.Pathspecs);
        return (request.OnlyStaged ? ObjectMerge.WhyGits(workspace.Repository) : null)
            ?? Route.Ours(() => StashPush.Run(workspace, request));
    }

    private Route<CheckoutReport> Unstash(Session session, string[] stashes, UnstashRequest request)
    {
        bool hasColour = session.Terminal.OutputDisplay == Display.Colour;
        request = request with { Stash = stashes.FirstOrDefault(), AtColourTerminal = hasColour };
        return stashes.Length > 1
            ? CheckoutException.Fatal($"Too many revisions specified: name one stash, not {stashes.Length}.")
            : StashApply.Choose(Open(session), request);
    }
}
