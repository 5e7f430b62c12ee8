using System.CommandLine;
using ParallelCheckout.Commands.History;

namespace ParallelCheckout.Cli.Commands;

/// <summary>The options that <c>merge</c> and <c>pull</c> share.</summary>
internal sealed class MergeFlags
{
    private readonly Toggle fastForward, squash, commit;
    private readonly Option fastForwardOnly, log, noLog, unrelated, noSignatures;

    public MergeFlags(HistoryCommand command)
    {
        fastForward = command.Toggle("Only move the branch, where that is enough.", "--ff");
        fastForwardOnly = command.Flag("Refuse unless moving the branch is enough.", "--ff-only");
        squash = command.Toggle("Stage the changes for an ordinary commit.", "--squash");
        commit = command.Toggle("Commit the merge.", "--commit");
        command.DeclareEditing();
        log = command.Optional("n", "List the merged commits in the message.", "--log");
        noLog = command.Flag("List no commits, whatever merge.log says.", "--no-log");
        command.DeclareJoining("pre-merge-commit and commit-msg hooks");
        unrelated = command.Flag("Merge although there is no common ancestor.", "--allow-unrelated-histories");
        noSignatures = command.Flag("Check none, whatever merge.verifySignatures says.", "--no-verify-signatures");
    }

    public MergeRequest Read(CommandLine line, HistoryOptions options) => new()
    {
        Options = options,
        FastForward = line.LastOf(fastForward.On, fastForward.Off, fastForwardOnly) switch
        {
            null => null,
            var last when last == fastForwardOnly => FastForward.Only,
            var last => last == fastForward.On ? FastForward.Allowed : FastForward.Never,
        },
        Squash = line.Value(squash),
        Commit = line.Value(commit),
        LogLength = line.Value(new Toggle(log, noLog)) switch
        {
            true => line.Number(log, 0) ?? MergeRequest.UsualLogLength,
            false => 0,
            null => null,
        },
        AllowsUnrelatedHistories = line.Has(unrelated),
        SkipsSignatures = line.Has(noSignatures),
    };
}
