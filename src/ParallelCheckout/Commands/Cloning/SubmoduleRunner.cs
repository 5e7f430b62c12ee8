using System.Globalization;
using ParallelCheckout.Checkout;
using ParallelCheckout.Commands.History;
using ParallelCheckout.Commands.Switching;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.Repository.Transport;
using ParallelCheckout.Submodules;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Cloning;

/// <param name="Deed">What was done, in git's words.</param>
internal sealed record SubmoduleResult(CheckoutReport Report, string Deed);

/// <summary>Brings submodules to their commits, downloading what each lacks. Any number may run at once.</summary>
internal sealed class SubmoduleRunner(SubmoduleRequest request)
{
    private readonly Lock firstConnection = new();
    private readonly Lock oneAtATime = new();
    private bool hasConnected;

    /// <summary>Null if it was at its commit already.</summary>
    public SubmoduleResult? Run(SubmoduleJob job, Feedback feedback)
    {
        var invocation = job.Parent.Invocation with { Feedback = feedback, RecursesIntoSubmodules = false };
        try
        {
            return job.Url is null ? Move(job, invocation) : Clone(job, invocation);
        }
        catch (CheckoutException failure)
        {
            throw failure.InSubmodule(job.PathFromTop);
        }
    }

    private static TransportOption[] DepthOption(int? depth) =>
        depth is int commits ? [new("--depth", commits.ToString(CultureInfo.InvariantCulture))] : [];

    /// <summary>Returns the commit that HEAD was at.</summary>
    private static ObjectId Detach(IRepository repository, ObjectId commit)
    {
        var head = repository.ReadHead();
        string from = head.Branch is null ? head.Commit.ToString() : RefNames.Short(head.Branch);
        new MoveHead(head, new Head(null, commit), $"checkout: moving from {from} to {commit}").Take(repository);
        return head.Commit;
    }

    private static string RemoteOf(SubmoduleJob job, Workspace workspace) =>
        SubmoduleSettings.Remote(job.Parent.Repository, job.Submodule, workspace.Repository);

    private static ObjectId RemoteTip(SubmoduleJob job, Workspace workspace)
    {
        string branch = SubmoduleSettings.Branch(job.Parent.Repository, job.Submodule);
        string name = $"refs/remotes/{RemoteOf(job, workspace)}/{branch}";
        return RefNames.IsValid(name) && workspace.Repository.ReadRef(name) is { IsNone: false } tip
            ? tip
            : throw CheckoutException.Fatal(
                $"Unable to find {GitPath.From(name)} revision. Name its branch with 'git submodule set-branch'.");
    }

    private int? DepthOf(SubmoduleJob job) => job.Submodule.IsShallow ? 1 : request.Depth;

    private SubmoduleResult Clone(SubmoduleJob job, Invocation invocation)
    {
        TransportOption[] branches = request.IsSingleBranch is bool isSingle
            ? [new(isSingle ? "--single-branch" : "--no-single-branch")]
            : [];
        TransportOption[] filter = request.Filter is null ? [] : [new("--filter", request.Filter)];
        TransportOption[] options =
            [new("--separate-git-dir", job.GitDirectory), .. DepthOption(DepthOf(job)), .. branches, .. filter];
        job.Parent.Invocation.Feedback.Note($"Cloning the submodule '{job.PathFromTop}'");
        return UnheldHeadException.Retry(
            new(job.Url!, options) { IsForSubmodule = true }, invocation, source => Clone(source, job, invocation));
    }

    private SubmoduleResult Clone(CloneSource source, SubmoduleJob job, Invocation invocation)
    {
        using NewFolder folder = new(job.Folder), store = new(job.GitDirectory);
        using var clone = Connect(source, job, invocation);
        var (commit, hasOwnCommand) = (job.Commit, job.Mode is ['!', ..]);
        var report = clone.Run(hasOwnCommand || request.FollowsRemote ? default(ObjectId) : commit, workspace =>
        {
            // Git's link to the repository is an absolute path.
            SubmoduleMap.Connect(job.GitDirectory, job.Folder);
            folder.Keep();
            store.Keep();
            new UnheldRefs(workspace.Repository, workspace.Invocation, isForSubmodule: true).CompleteClone(source);
            commit = request.FollowsRemote ? RemoteTip(job, workspace) : commit;
            FetchByName(job, workspace, commit, DepthOf(job));
            return hasOwnCommand ? null : Detach(workspace.Repository, workspace.Reader.PeelToCommit(commit));
        });
        return hasOwnCommand ? Integrate(job, clone.Whole!, $"{commit}") : new(report, $"checked out '{commit}'");
    }

    /// <summary>The first goes alone, so that a credential helper asks the user once and not for each.</summary>
    private OnePassClone Connect(CloneSource source, SubmoduleJob job, Invocation invocation)
    {
        lock (firstConnection)
        {
            if (!hasConnected)
            {
                hasConnected = true;
                return new OnePassClone(source, job.Folder, invocation, job.Parent.Pool);
            }
        }

        return new OnePassClone(source, job.Folder, invocation, job.Parent.Pool);
    }

    private SubmoduleResult? Move(SubmoduleJob job, Invocation invocation)
    {
        using var workspace = job.Open(invocation);
        Recovery.ThrowIfUnfinished(workspace.Repository);
        if (request.FollowsRemote)
        {
            Fetch(workspace, request.Depth);
        }

        var commit = request.FollowsRemote ? RemoteTip(job, workspace) : job.Commit;
        bool isCheckedOut = File.Exists(workspace.Repository.Layout.IndexFile);
        if (isCheckedOut && !request.IsForced && workspace.Repository.ReadHead().Commit == commit)
        {
            return null;
        }

        if (!workspace.Objects.Contains(commit))
        {
            try
            {
                Fetch(workspace, request.Depth);
            }
            catch (CheckoutException) when (!invocation.Cancellation.IsCancellationRequested)
            {
                // As in git, a branch that cannot be fetched need not keep the commit from coming by its name.
            }

            FetchByName(job, workspace, commit, request.Depth);
        }

        var target = new SwitchRequest { Target = commit.ToString(), Force = request.IsForced };
        return job.Mode is ['!', ..] || (isCheckedOut && job.Mode != "checkout")
            ? Integrate(job, workspace, commit.ToString())
            : new(Switch.Choose(workspace, target).Run(), $"checked out '{commit}'");
    }

    private void Fetch(Workspace workspace, int? depth, params string[] operands)
    {
        if (request.Fetches)
        {
            new UnheldRefs(workspace.Repository, workspace.Invocation, isForSubmodule: true)
                .Fetch(DepthOption(depth), operands, "fetch");
            workspace.Objects.Rescan();
        }
    }

    /// <summary>No branch need reach the recorded commit, least of all in a shallow download.</summary>
    private void FetchByName(SubmoduleJob job, Workspace workspace, ObjectId commit, int? depth)
    {
        if (!workspace.Objects.Contains(commit))
        {
            Fetch(workspace, depth, RemoteOf(job, workspace), commit.ToString());
        }
    }

    /// <summary>The user has asked for a merge, a rebase or a command of their own in place of a checkout.</summary>
    private SubmoduleResult Integrate(SubmoduleJob job, Workspace workspace, string commit)
    {
        var (repository, invocation) = (workspace.Repository, workspace.Invocation);
        var options = new HistoryOptions { Quiet = !job.Parent.Invocation.Feedback.ShowsNotes };
        lock (oneAtATime)
        {
            if (job.Mode is ['!', .. var command])
            {
                return new(RunProgram(repository.Shell(command, commit)), $"'{command} {commit}'");
            }

            var (route, deed) = job.Mode == "merge"
                ? (Merge.Choose(workspace, new() { Revisions = [commit], Options = options }), "merged in")
                : (Rebase.Choose(workspace, new() { Upstream = commit, Options = options }), "rebased into");
            string[] gits = options.Quiet ? [job.Mode, "--quiet", commit] : [job.Mode, commit];
            try
            {
                var report = route.WhyGits is null ? route.Run() : RunProgram(repository.Git(gits));
                return report.Outcome is HistoryOutcome.Conflicted or HistoryOutcome.Halted
                    ? throw CheckoutException.Refused("It has stopped there, for you to go on with or to abort.")
                    : new(report, $"{deed} '{commit}'");
            }
            catch (CheckoutException failure)
            {
                throw CheckoutException.Fatal($"Unable to {job.Mode} '{commit}'. {failure.Message}", failure);
            }
        }

        CheckoutReport RunProgram(System.Diagnostics.ProcessStartInfo program)
        {
            var result = ChildProcess.Run(program, relay: invocation.Feedback, cancellation: invocation.Cancellation);
            Array.ForEach(result.Lines, line => invocation.Feedback.Print(line, always: true));
            result.OrThrow($"run '{job.Mode.TrimStart('!')} {commit}'");
            return new CheckoutReport();
        }
    }
}
