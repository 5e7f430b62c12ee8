using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Commands.History;

/// <summary>Makes the commit of a true merge, or leaves the state from which <c>git commit</c> can.</summary>
internal sealed class MergeCommitter
{
    private const string MessageFile = "MERGE_MSG";

    private readonly PendingCheckout pending;
    private readonly IRepository repository;
    private readonly MergeRequest request;
    private readonly MergeTarget target;
    private readonly Lazy<string> proposal;
    private readonly string? signingKey;
    private readonly bool edits;

    public MergeCommitter(PendingCheckout pending, MergeRequest request, MergeTarget target)
    {
        (this.pending, this.request, this.target) = (pending, request, target);
        repository = pending.Workspace.Repository;
        Rules = new MessageRules(repository.Config, request.Options.Cleanup);
        proposal = new(() => MergeMessages.OfMerge(repository, request, target, Rules));
        edits = request.Options.Edit == true && !pending.IsDryRun;
        signingKey = pending.IsDryRun ? null : request.Options.SigningKey(repository.Config);
        if (signingKey is not null && target.IsSignedTag && request is not ({ Squash: true } or { Commit: false }))
        {
            throw GitsOwn.Form("A signed merge of a signed tag");
        }
    }

    public MessageRules Rules { get; }

    public void LeaveState(string? remarks = null)
    {
        pending.Steps.Write("MERGE_HEAD", $"{target.Id}\n");
        pending.Steps.Write("MERGE_MODE", request.FastForward == FastForward.Never ? "no-ff" : "");
        pending.Steps.Write(MessageFile, $"{proposal.Value}\n{remarks}");
    }

    /// <returns>
    /// None, with the merge's state left, when a hook, the editor or an empty message stops the commit.
    /// </returns>
    public ObjectId Commit(ObjectId tree)
    {
        string draft = proposal.Value;
        draft = request.Options.SignOff == true ? new Trailers(repository, Rules).SignOff(draft) : draft;
        string message = Rules.Clean(Review(draft) ?? "", Rules.Mode(edits));
        if (message.Length == 0)
        {
            LeaveState();
            return default;
        }

        var commit = Commits.Make(
            repository, new NewCommit(tree, [pending.Head.Commit, target.Commit], message) { SigningKey = signingKey });
        return target.IsSignedTag ? WithTag(commit) : commit;
    }

    /// <summary>Hooks and the editor may look at the files, so for them the merge is checked out first.</summary>
    /// <returns>Null when one of them refuses.</returns>
    private string? Review(string draft)
    {
        bool verifies = !request.SkipsVerification;
        var review = new CommitReview(pending, MessageFile) { Editor = edits ? request.Options : null };
        if (!edits && !pending.HasHook(CommitReview.PrepareHook)
            && !(verifies && (pending.HasHook("pre-merge-commit") || pending.HasHook("commit-msg"))))
        {
            return draft;
        }

        string[] remarks = ["Say why this merge is made. An empty message stops the commit."];
        LeaveState();
        pending.Steps.Write(MessageFile, edits ? draft + Rules.Remarks(remarks) : draft);
        pending.Flush();
        bool passes = (!verifies || review.RunHook("pre-merge-commit"))
            && review.RunHook(CommitReview.PrepareHook, review.File, "merge")
            && review.Edit()
            && (!verifies || review.RunHook("commit-msg", review.File));
        return passes ? review.Read() : null;
    }

    /// <summary>commit-tree cannot add the "mergetag" header, whose further lines are indented by a space.</summary>
    private ObjectId WithTag(ObjectId commit)
    {
        var objects = pending.Workspace.Objects;
        using var reader = objects.NewReader();
        ReadOnlySpan<byte> plain = reader.Read(commit, ObjectType.Commit),
            tag = target.Tag.AsSpan().TrimEnd((byte)'\n');
        int headerEnd = plain.IndexOf("\n\n"u8);
        List<byte> text = [.. plain[..headerEnd], .. "\nmergetag"u8];
        foreach (var line in tag.Split((byte)'\n'))
        {
            text.AddRange([(byte)' ', .. tag[line], (byte)'\n']);
        }

        return new ObjectWriter(objects).Write(ObjectType.Commit, [.. text, .. plain[(headerEnd + 1)..]]);
    }
}
