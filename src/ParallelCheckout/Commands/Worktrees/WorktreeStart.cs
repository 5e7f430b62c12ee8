using ParallelCheckout.Commands.Switching;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Worktrees;

/// <summary>Chooses the branch and the commit of a new work tree, as git-worktree(1) describes it.</summary>
internal static class WorktreeStart
{
    /// <summary>Makes sense of a request, or refuses it. Changes nothing. The commit is none for an orphan.</summary>
    public static Destination Find(Workspace workspace, WorktreeRequest request, string folderName)
    {
        var repository = workspace.Repository;
        var head = repository.ReadHead();
        var wanted = request.Switch;
        bool guesses = wanted is { Target: null, NewBranch: null, Detach: false, IsOrphan: false }
            && (request.GuessesRemote ?? repository.Config.GetBool("worktree.guessRemote") ?? false);
        wanted = wanted.Target is { } target
            ? WithTarget(repository, wanted, target)
            : NamedAfterFolder(repository, wanted, folderName, guesses);
        if (wanted.IsOrphan
            || (wanted is { Target: null, Detach: false } && HasNoStart(repository, head, guesses, wanted.Force)))
        {
            return Orphan(repository, wanted, request.ChecksOut);
        }

        if (wanted.NewBranch is null && wanted.Tracking != TrackMode.AsConfigured)
        {
            throw CheckoutException.Fatal("--track and --no-track go only with a new branch; add -b.");
        }

        var destination = Destination.Find(
            workspace, head, wanted with { Guess = false, IgnoreOtherWorktrees = true });
        if (destination.Commit.IsNone)
        {
            throw CheckoutException.Fatal(
                "invalid reference: HEAD. The current branch has no commit yet; name a commit, or add --orphan.");
        }

        // Not even by force is a branch moved under the work tree that has it.
        if (destination.Branch is { } branch && (!wanted.Force || wanted.NewBranch is not null))
        {
            RefuseIfHeld(repository, branch);
        }

        return destination;
    }

    private static SwitchRequest WithTarget(IRepository repository, SwitchRequest wanted, string target)
    {
        // Unlike in a switch, a tag beats a branch where no branch is wanted.
        if (wanted.Detach && RefNames.IsValid(target) && repository.FindRef(target) is { } found)
        {
            return wanted with { Target = found.Name };
        }

        if (wanted is { NewBranch: null, Detach: false }
            && Revisions.Find(repository, target).IsNone
            && BranchSetup.Guess(repository, target, wanted: true) is { } remote)
        {
            return wanted with { NewBranch = target, Target = remote };
        }

        // Here a short id need be unique only among commits.
        return target == "-" ? wanted with { Target = "@{-1}" }
            : repository.Resolve(target) != repository.ResolveCommit(target) ? wanted with { Target = target + "^0" }
            : wanted;
    }

    private static SwitchRequest NamedAfterFolder(
        IRepository repository, SwitchRequest wanted, string name, bool guesses)
    {
        if (wanted.NewBranch is not null || wanted.Detach)
        {
            return wanted;
        }

        if (!wanted.IsOrphan && Revisions.BranchNamed(repository, name) is not null)
        {
            return wanted with { Target = name };
        }

        return wanted with
        {
            NewBranch = name,
            Target = guesses ? BranchSetup.Guess(repository, name, wanted: true) : null
        };
    }

    /// <summary>
    /// Whether the repository is before its first commit, so that the new branch can only be an orphan.
    /// </summary>
    private static bool HasNoStart(IRepository repository, Head head, bool guesses, bool force)
    {
        if (!head.Commit.IsNone
            || repository.Refs.List(RefNames.Heads).Count > 0
            || (guesses && repository.Refs.List(RefNames.Remotes).Count > 0))
        {
            return false;
        }

        if (guesses && !force && repository.Config.Subsections("remote").Count > 0)
        {
            throw CheckoutException.Fatal(
                "No local or remote refs exist, though there is a remote. Fetch first, or add -f for an empty branch.");
        }

        return true;
    }

    private static Destination Orphan(IRepository repository, SwitchRequest wanted, bool checksOut)
    {
        if (wanted is not { Target: null, Detach: false, Tracking: TrackMode.AsConfigured, NewBranch: { } name }
            || !checksOut)
        {
            throw CheckoutException.Fatal(
                "A branch with no commit (--orphan) and a revision, --detach, --track or --no-checkout "
                + "cannot be used together.");
        }

        BranchSetup.CheckName(repository, name, mayExist: false);
        return new Destination(default, RefNames.Heads + name, name, []);
    }

    private static void RefuseIfHeld(IRepository repository, string branch)
    {
        if (LinkedWorktrees.All(repository)
            .Find(other => LinkedWorktrees.Holds(repository, other, branch)) is { } holder)
        {
            throw CheckoutException.Fatal(
                $"{GitPhrases.BranchInUse(RefNames.Short(branch), holder.Folder)}. "
                + "Choose another branch, or add --detach.");
        }
    }
}
