using System.Text;
using ParallelCheckout.Commands.Merging;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Hooks;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary>Makes the commit of a true merge, or leaves the state from which <c>git commit</c> can.</summary>
internal sealed class MergeCommitter(Workspace workspace, Commits commits, Merge merge)
{
    private readonly IRepository repository = workspace.Repository;
    private readonly MergeRequest request = merge.Request;
    private readonly bool isReal = !workspace.Invocation.DryRun;

    public MessageRules Rules { get; } = new(workspace.Repository.Config, merge.Request.Options.Cleanup);

    private string Proposal => field ??= MergeMessages.OfMerge(repository, request, merge.Target, Rules);

    private bool Edits => request.Options.Edit == true && isReal;

    private string[] Hooks => request.Options.SkipsVerification
        ? ["prepare-commit-msg"]
        : ["pre-merge-commit", "prepare-commit-msg", "commit-msg"];

    public Sequence LeaveState(Sequence sequence, string? remarks = null) => sequence
        .Write(StateFiles.MergeHead, $"{merge.Target.Id}\n")
        .Write(StateFiles.MergeMode, request.FastForward == FastForward.Never ? "no-ff" : "")
        .Write(StateFiles.MergeMessage, $"{Proposal}\n{remarks}");

    /// <summary>Commits the staged merge, unless hooks or the editor are to see it first.</summary>
    public (Sequence, Stop) Commit(Sequence sequence)
    {
        string draft = request.Options.SignOff
            ? new Trailers(repository, commits, Rules).SignOff(Proposal)
            : Proposal;
        if (!Edits && !(isReal && Array.Exists(Hooks, name => HookRunner.Exist(repository, name))))
        {
            return Commit(sequence, draft);
        }

        draft += Edits ? Rules.Remarks(["Say why this merge is made. An empty message stops the commit."]) : "";
        return (LeaveState(sequence).Write(StateFiles.MergeMessage, draft), new Stop.Review(this));
    }

    /// <summary>Shows the checked-out merge to the hooks and the editor, and commits it unless one refuses.</summary>
    public (Sequence, Stop) Review(Sequence sequence)
    {
        string file = HostPaths.Slashed(StateFiles.PathOf(repository, StateFiles.MergeMessage));
        bool Passes(string name, params string[] arguments) => !Hooks.Contains(name) || HookRunner.Run(
            repository, new RunHook(name, arguments) { SkipsEditor = !Edits }, workspace.Invocation.Feedback) == 0;

        bool passes = Passes("pre-merge-commit")
            && Passes("prepare-commit-msg", file, "merge")
            && (!Edits || UserPrograms.Edit(workspace, request.Options, "GIT_EDITOR", StateFiles.MergeMessage))
            && Passes("commit-msg", file);
        return Commit(sequence, (passes ? StateFiles.Read(repository, StateFiles.MergeMessage) : null) ?? "");
    }

    private (Sequence, Stop) Commit(Sequence sequence, string draft)
    {
        string message = Rules.Clean(draft, Rules.Mode(Edits));
        if (message.Length == 0)
        {
            const string Advice = "Not committing merge; use 'pcheckout merge --continue' to complete the merge.";
            return (LeaveState(sequence), new Stop.Wait(HistoryOutcome.Halted, Advice));
        }

        var tree = sequence.Files.Tree;
        var commit = commits.Make(new NewCommit(tree, [sequence.Head.Commit, merge.Target.Commit], message)
        {
            SigningKey = isReal ? request.Options.SigningKey(repository.Config) : null,
            OtherHeaders = merge.Target.IsSignedTag ? MergeTag(merge.Target.Tag) : [],
        });
        string how = $"Merge made by the '{request.Options.Strategy}' strategy.";
        sequence = sequence.MoveTo(commit, tree, $"{sequence.Options.Action}: {how}").Print(how);
        return merge.Conclude(sequence, commit, HistoryOutcome.Done);
    }

    /// <summary>The further lines of a header are indented by a space.</summary>
    private static byte[] MergeTag(ReadOnlySpan<byte> tag) =>
        Encoding.Latin1.GetBytes($"mergetag {Encoding.Latin1.GetString(tag).TrimEnd('\n').Replace("\n", "\n ")}\n");
}
