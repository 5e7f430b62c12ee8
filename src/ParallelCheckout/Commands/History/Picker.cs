using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Commands.History;

internal enum PickOutcome
{
    /// <summary>The commit is made, or with <see cref="PickRules.NoCommit"/> its changes are staged.</summary>
    Applied,
    Dropped,
    Conflicted,

    /// <summary>The commit would be empty, or a hook or the editor refused it.</summary>
    Halted,
}

/// <summary>
/// Copies or reverts one commit after another, in objects. Files are checked out on the way only for a hook or an
/// editor, which may look at them.
/// </summary>
/// <param name="saveState">Records how far the command has come, before such a checkout.</param>
internal sealed class Picker(PendingCheckout pending, PickRules rules, Action saveState)
{
    private const string MessageFile = "MERGE_MSG";

    private readonly PickMessages messages = new(pending.Workspace.Repository, rules);

    /// <summary>The message for the last commit, with the list of its conflicts.</summary>
    public string Message { get; private set; } = "";

    private IRepository Repository => pending.Workspace.Repository;

    private bool IsRebase => rules.Kind == PickKind.Rebase;

    private bool Reverts => rules.Kind == PickKind.Revert;

    private string Action => (Reflog.Action ?? rules.ReflogAction ?? rules.Command) + (IsRebase ? " (pick)" : "");

    /// <summary>Refuses commits that only git can copy without loss.</summary>
    public static void RequireIntact(IEnumerable<CommitInfo> commits)
    {
        if (commits.FirstOrDefault(commit => !commit.IsIntact) is { } odd)
        {
            throw GitsOwn.Form($"Copying {odd.ShortId}, whose text is not valid in its encoding,");
        }
    }

    public PickOutcome Pick(CommitInfo commit)
    {
        pending.Workspace.Invocation.Cancellation.ThrowIfCancellationRequested();
        var parent = ParentOf(commit);
        if (rules.FastForwards && parent == pending.Head.Commit)
        {
            pending.Advance(commit.Id, $"{rules.Command}: fast-forward");
            return PickOutcome.Applied;
        }

        Message = messages.Draft(commit, parent);
        var merged = Apply(commit, parent);
        if (!merged.IsClean)
        {
            return StopAtConflict(commit, merged);
        }

        pending.Steps.Write(MessageFile, Message);
        if (Reverts ? rules.NoCommit : !rules.NoCommit)
        {
            pending.Steps.SetRef(rules.StopRef, commit.Id);
        }

        var treatment = merged.Tree == pending.TreeOf(pending.Head.Commit)
            ? TreatEmpty(commit)
            : Redundant.Keep;
        if (treatment == Redundant.Drop)
        {
            pending.Alert($"dropping {commit.Id} {commit.Subject} -- patch contents already upstream");
            pending.Steps.SetRef("AUTO_MERGE", default);
            ForgetPick();
            return PickOutcome.Dropped;
        }

        if (rules.NoCommit)
        {
            return PickOutcome.Applied;
        }

        return treatment == Redundant.Stop ? StopAtEmpty(commit) : Commit(commit, merged.Tree);
    }

    private ObjectId ParentOf(CommitInfo commit)
    {
        if (commit.Parents.Length > 1 && rules.Mainline is null)
        {
            throw CheckoutException.Fatal(
                $"commit {commit.Id} is a merge; name the parent to compare it with, as in -m 1.");
        }

        int number = rules.Mainline ?? 1;
        return number <= commit.Parents.Length || commit.Parents.Length == 0
            ? commit.Parents.ElementAtOrDefault(number - 1)
            : throw CheckoutException.Fatal($"commit {commit.Id} does not have parent {number}.");
    }

    private MergeResult Apply(CommitInfo commit, ObjectId parent)
    {
        string label = $"{commit.ShortId} ({commit.Subject})";
        MergeSide after = new(commit.Tree, label), ours = new(pending.Tree, RefNames.Head);
        MergeSide before = new(pending.TreeOf(parent), parent.IsNone ? "(empty tree)" : $"parent of {label}");
        var merge = new ObjectMerge(pending.Workspace)
        {
            StrategyOptions = rules.Options.StrategyOptions,

            // Git would have checked this tree out by now.
            AttributeSource = pending.FilesLag ? ours.Id : default,
        };
        var merged = Reverts ? merge.Trees(after, ours, before) : merge.Trees(before, ours, after);
        pending.Stage(merged);
        pending.Steps.SetRef("AUTO_MERGE", merged.Tree);
        if (!IsRebase || !merged.IsClean)
        {
            pending.Tell(merged.Tell);
        }

        return merged;
    }

    private Redundant TreatEmpty(CommitInfo commit)
    {
        if (!pending.IsEmpty(commit))
        {
            return rules.Redundant;
        }

        return rules.AllowsEmpty || rules.Redundant == Redundant.Keep ? Redundant.Keep : Redundant.Stop;
    }

    private PickOutcome StopAtConflict(CommitInfo commit, MergeResult merged)
    {
        Message += messages.Rules.ConflictList(merged.ConflictedPaths);
        pending.Steps.Write(MessageFile, Message);
        if (Reverts || (!rules.NoCommit && !IsRebase))
        {
            pending.Steps.SetRef(rules.StopRef, commit.Id);
        }

        pending.Steps.Add(Rerere.AfterConflict(Repository, rules.Options.RerereAutoUpdate));
        string next = rules.NoCommit ? "" : $", then run 'pcheckout {rules.Command} --continue'.\n{WaysOut()}";
        pending.Alert(
            $"error: could not {(Reverts ? "revert" : "apply")} {commit.ShortId}... {commit.Subject}\n"
                + $"Resolve the conflicts and mark them with 'git add' or 'git rm'{next}.");
        return PickOutcome.Conflicted;
    }

    private PickOutcome StopAtEmpty(CommitInfo commit)
    {
        pending.Alert(
            $"The {(Reverts ? "revert" : "cherry-pick")} of {commit.ShortId} is now empty: it would change nothing.\n"
                + $"'git commit --allow-empty' commits it all the same. {WaysOut()}.");
        return PickOutcome.Halted;
    }

    private string WaysOut() =>
        $"'pcheckout {rules.Command} --skip' leaves this commit out, and --abort goes back to the start";

    private PickOutcome Commit(CommitInfo original, ObjectId tree)
    {
        var author = Reverts ? null : original.Author;
        if (!pending.IsDryRun && (rules.Options.Edit ?? (Reverts && rules.Options.AtTerminal)))
        {
            saveState();
            bool allowsEmpty = tree == pending.TreeOf(pending.Head.Commit);
            var editing = new GitCommit(
                ["--no-verify", "--edit", .. allowsEmpty ? ["--allow-empty"] : Array.Empty<string>()]);
            return (editing with { Action = Action }).Run(pending, rules.Options) == 0
                ? PickOutcome.Applied
                : PickOutcome.Halted;
        }

        if (Prepare() is not { } draft)
        {
            pending.Alert($"error: '{CommitReview.PrepareHook}' hook failed");
            return PickOutcome.Halted;
        }

        string message = messages.Clean(draft), subject = message.Split('\n')[0];
        var made = Commits.Make(
            Repository, new NewCommit(tree, pending.Head.Commit.IsNone ? [] : [pending.Head.Commit], message)
            {
                Author = author,
                SigningKey = pending.IsDryRun ? null : rules.Options.SigningKey(Repository.Config),
            });
        pending.Advance(made, $"{Action}: {subject}");
        ForgetPick();
        if (!IsRebase)
        {
            string branch = pending.Head.Branch is { } name ? RefNames.Short(name) : "detached HEAD";
            pending.Print($"[{branch} {Revisions.Abbreviate(pending.Workspace, made)}] {subject}");
        }

        if (pending.HasHook("post-commit"))
        {
            saveState();
            pending.FlushFor(new RunHook("post-commit"));
        }

        return PickOutcome.Applied;
    }

    /// <summary>The message as the prepare-commit-msg hook leaves it; null if that refuses.</summary>
    private string? Prepare()
    {
        const string DraftFile = "COMMIT_EDITMSG";
        if (!pending.HasHook(CommitReview.PrepareHook))
        {
            return Message;
        }

        saveState();
        pending.Steps.Write(DraftFile, Message);
        pending.Flush();
        var review = new CommitReview(pending, DraftFile);
        return review.RunHook(CommitReview.PrepareHook, review.File, "message") ? review.Read() : null;
    }

    private void ForgetPick()
    {
        pending.Steps.SetRef("CHERRY_PICK_HEAD", default);
        pending.Steps.Write(MessageFile, null);
    }
}
