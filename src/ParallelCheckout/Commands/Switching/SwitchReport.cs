using System.Text;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Switching;

/// <summary>
/// What a finished switch tells its user. Scripts and IDEs match git's short phrases, so these are used, each on the
/// stream that git prints it on.
/// </summary>
internal sealed class SwitchReport(Workspace workspace, SwitchRequest request, Head from, Destination to)
{
    private readonly IRepository repository = workspace.Repository;
    private readonly Feedback feedback = workspace.Invocation.Feedback;

    /// <param name="carried">Null unless local changes were looked at, and kept.</param>
    /// <param name="strands">Whether no ref holds the detached commit that was left.</param>
    public void Give(CarriedChanges? carried, bool strands)
    {
        try
        {
            if (strands)
            {
                WarnOfStranded();
            }

            // With -q, a switch need not look at every file, nor walk the history.
            if (feedback.ShowsNotes)
            {
                TellAll(carried, strands);
            }
        }
        catch (Exception failure) when (failure is CheckoutException or IOException or UnauthorizedAccessException)
        {
            feedback.Warn($"the switch is done, but cannot be described: {failure.Message}");
        }
    }

    private static string Commits(int count) => count == 1 ? "1 commit" : $"{count} commits";

    private void TellAll(CarriedChanges? carried, bool strands)
    {
        if (carried is not null && !to.Content.IsNone)
        {
            TellOfChanges(carried);
        }

        if (from.Branch is null && from.Commit != to.Content && !strands)
        {
            feedback.Note($"Previous HEAD position was {Revisions.Describe(workspace, from.Commit)}");
        }

        if (to.Name is not null && to.Branch is null)
        {
            TellOfDetached();
        }
        else if (to.Name is not null)
        {
            TellOfBranch(RefNames.Short(to.Branch!));
        }

        // A branch that has just been given an upstream is where that is.
        if ((to.Name is null ? from.Branch : to.Branch) is { } branch && !to.Setup.Exists(step => step is SetConfig))
        {
            TellOfUpstream(RefNames.Short(branch));
        }
    }

    private void TellOfChanges(CarriedChanges carried)
    {
        byte highestPlain = repository.Config.GetBool("core.quotePath") == false ? byte.MaxValue : (byte)'~';
        foreach (var (letter, path) in carried.List(workspace.TreeOf(to.Content)))
        {
            feedback.Print($"{letter}\t{Encoding.UTF8.GetString(CQuoting.Quote(path.Span, highestPlain))}");
        }
    }

    private void WarnOfStranded()
    {
        string amount;
        try
        {
            amount = Commits(repository.CountUnheld(from.Commit, to.Commit));
        }
        catch (CheckoutException)
        {
            amount = "commits";
        }

        feedback.Warn(
            $"you are leaving {amount} behind, which no branch holds. The last is:\n"
            + $"\t{Revisions.Describe(workspace, from.Commit)}\n"
            + $"To keep that work, run 'git branch NAME {Revisions.Abbreviate(workspace, from.Commit)}'.");
    }

    private void TellOfDetached()
    {
        if (from.Branch is not null && !request.Detach && WantsAdvice())
        {
            feedback.Note("You are in 'detached HEAD' state: 'git switch -c NAME' keeps what you commit here.");
        }

        feedback.Note($"HEAD is now at {Revisions.Describe(workspace, to.Commit)}");
    }

    private void TellOfBranch(string name)
    {
        bool isNamedAnew = to.Setup.Count > 0 || to.Commit.IsNone;
        if (!isNamedAnew && repository.FindRef(name)?.Name != to.Branch)
        {
            feedback.Warn($"refname '{name}' is ambiguous. The branch was taken.");
        }

        if (to.Setup.Exists(step => step is SetConfig) && Tracking.Upstream(repository.Config, name) is { } upstream)
        {
            feedback.Print($"branch '{name}' set up to track '{RefNames.Short(upstream.LocalRef)}'.");
        }

        if (request.Tracking == TrackMode.Inherit && !to.Setup.Exists(step => step is SetConfig))
        {
            feedback.Warn(
                $"asked to inherit tracking from '{request.Target ?? RefNames.Head}', which has no upstream.");
        }

        bool existed = to.Setup is [MoveRef { From.IsNone: false }, ..];
        string phrase = (isNamedAnew, to.Branch == from.Branch && !to.Commit.IsNone) switch
        {
            (false, false) => "Switched to branch",
            (false, true) => "Already on",
            (true, true) => "Reset branch",
            (true, false) => existed ? "Switched to and reset branch" : "Switched to a new branch",
        };
        feedback.Note($"{phrase} '{name}'");
    }

    private void TellOfUpstream(string branch)
    {
        if (to.Commit.IsNone || Tracking.Upstream(repository.Config, branch) is not { } upstream)
        {
            return;
        }

        string name = RefNames.Short(upstream.LocalRef);

        // A local upstream may be set by its short name.
        var theirs = repository.FindRef(upstream.LocalRef)?.Id ?? default;
        if (theirs.IsNone)
        {
            feedback.Print($"Your branch is based on '{name}', but the upstream is gone.");
            return;
        }

        var (ahead, behind) = repository.Divergence(to.Commit, theirs);
        feedback.Print((ahead, behind) switch
        {
            (0, 0) => $"Your branch is up to date with '{name}'.",
            (_, 0) => $"Your branch is ahead of '{name}' by {Commits(ahead)}.",
            (0, _) => $"Your branch is behind '{name}' by {Commits(behind)}, and can be fast-forwarded.",
            _ => $"Your branch and '{name}' have diverged,\n"
                + $"and have {ahead} and {behind} different commits each, respectively.",
        });
    }

    private bool WantsAdvice() =>
        repository.Config.GetBool("advice.detachedHead") != false
        && (Environment.GetEnvironmentVariable("GIT_ADVICE") is not { } text || GitConfig.ParseBool(text) != false);
}
