using System.CommandLine;
using ParallelCheckout.Commands.History;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Cli.Commands;

internal sealed class MergeCommand : HistoryCommand
{
    private readonly MergeFlags flags;
    private readonly Option message, file, intoName;

    public MergeCommand()
        : base("merge", "[revision]", "Merge a commit into the branch, by default its upstream.")
    {
        flags = new MergeFlags(this);
        message = Valued("text", "A paragraph of the commit's message.", "--message", "-m");
        file = Valued("file", "Read the message from a file.", "--file", "-F");
        intoName = Valued("name", "What the message calls the current branch.", "--into-name");
        DeclareSequels(canSkip: false);
    }

    protected override string[] Examples => ["merge topic", "merge --ff-only origin/main", "merge --abort"];

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session, HistoryOptions options)
    {
        var sequel = SequelOf(line);
        var workspace = Open(session);
        if (sequel is not null)
        {
            return StoppedMerge.Choose(workspace, sequel.Value, options with { Edit = options.Edit ?? true });
        }

        var request = flags.Read(line, options) with
        {
            Revisions = line.AllOperands(0, int.MaxValue),
            Message = ReadMessage(line, session.Invocation.Directory),
            IntoName = line.Value(intoName),
        };
        return Merge.Choose(workspace, request);
    }

    private string? ReadMessage(CommandLine line, string folder)
    {
        string? text = null;
        foreach (var use in line.Uses)
        {
            if (use.Option == message)
            {
                text += (string.IsNullOrEmpty(text) ? "" : "\n\n") + use.Value;
            }
            else if (use.Option == file)
            {
                string path = Path.GetFullPath(use.Value!, folder);
                string content = TextFiles.Read(path) ?? throw line.Misuse($"There is no file '{use.Value}'.");
                text += (string.IsNullOrEmpty(text) ? "" : "\n") + content;
            }
        }

        return text;
    }
}
