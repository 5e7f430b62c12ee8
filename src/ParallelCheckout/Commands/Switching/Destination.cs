using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Switching;

/// <summary>Where a switch leaves HEAD.</summary>
/// <param name="Commit">None when a new branch is to be unborn too.</param>
/// <param name="Branch">The full name of the branch to attach HEAD to; null to detach.</param>
/// <param name="Name">What the reflog calls it; null when HEAD stays as it is.</param>
/// <param name="Setup">The steps that create or reset the branch.</param>
internal sealed record Destination(ObjectId Commit, string? Branch, string? Name, List<Step> Setup)
{
    /// <summary>The commit whose files the work tree gets, which an orphan has too. None for no files.</summary>
    public ObjectId Content { get; private init; } = Commit;

    /// <summary>Makes sense of a request, or refuses it. Changes nothing.</summary>
    public static Destination Find(Workspace workspace, Head head, SwitchRequest request)
    {
        var repository = workspace.Repository;
        if (request is { IsOrphan: true, Tracking: not TrackMode.AsConfigured }
            or { IsOrphan: true, OnlyBranches: true, Target: not null })
        {
            throw CheckoutException.Fatal("--orphan goes with no upstream, and in 'switch' with no start point.");
        }

        request = WithImpliedBranch(repository, request);
        if (request.NewBranch is not null && request.Detach)
        {
            throw CheckoutException.Fatal(
                $"--detach and creating the branch '{request.NewBranch}' cannot be used together.");
        }

        var commit = request.Target is { } target
            ? workspace.Reader.PeelToCommit(Revisions.Known(Revisions.Find(repository, target), target))
            : head.Commit;
        var destination = request.NewBranch is { } created
            ? NewBranch(repository, request, BranchSetup.NameFor(repository, created), commit)
            : Existing(repository, request, commit);
        if (!request.IgnoreOtherWorktrees
            && destination.Branch is { } branch
            && branch != head.Branch
            && repository.OtherWorktreeHolding(branch) is { } folder)
        {
            throw CheckoutException.Fatal(
                $"{GitPhrases.BranchInUse(RefNames.Short(branch), folder)}. Work there, or add --detach.");
        }

        return destination;
    }

    // "--track origin/x", and an "x" that only a remote has, both ask for a new branch x.
    private static SwitchRequest WithImpliedBranch(IRepository repository, SwitchRequest request)
    {
        if (request.NewBranch is null && request.Tracking != TrackMode.AsConfigured)
        {
            string[] parts = (request.Target ?? "").Split('/');
            int beforeName = parts switch { ["refs", "remotes", ..] => 3, ["refs" or "remotes", ..] => 2, _ => 1 };
            return string.Join('/', parts.Skip(beforeName)) is { Length: > 0 } name
                ? request with { NewBranch = name }
                : throw CheckoutException.Fatal("--track and --no-track need a remote's branch, such as origin/main, "
                    + "or the name of a branch to create.");
        }

        return request is { NewBranch: null, Target: { } target }
            && Revisions.Find(repository, target).IsNone
            && BranchSetup.Guess(repository, target, request.Guess) is { } remote
            ? request with { NewBranch = target, Target = remote }
            : request;
    }

    private static Destination NewBranch(IRepository repository, SwitchRequest request, string name, ObjectId commit)
    {
        var from = BranchSetup.CheckName(repository, name, mayExist: request.ResetsBranch);
        if (request.IsOrphan)
        {
            return new(default, RefNames.Heads + name, name, []) { Content = request.OnlyBranches ? default : commit };
        }

        string start = request.Target ?? RefNames.Head;
        return new(
            commit,
            RefNames.Heads + name,
            name,
            commit.IsNone ? [] : BranchSetup.Steps(repository, name, from, start, commit, request.Tracking));
    }

    private static Destination Existing(IRepository repository, SwitchRequest request, ObjectId commit)
    {
        string name = Revisions.WithLocalName(repository, request.Target ?? RefNames.Head);
        string? branch = request.Detach ? null : Revisions.BranchNamed(repository, name)?.Name;
        if (request.OnlyBranches && branch is null && !request.Detach)
        {
            throw CheckoutException.Fatal(request.Target is null
                ? "Name the branch to switch to."
                : $"a branch is expected, got '{name}'. To switch to that commit, try again with the --detach option.");
        }

        return commit.IsNone
            ? throw CheckoutException.Fatal($"{GitPhrases.Unborn}, so name a branch or commit.")
            : new(commit, branch, name == RefNames.Head && !request.Detach ? null : name, []);
    }
}
