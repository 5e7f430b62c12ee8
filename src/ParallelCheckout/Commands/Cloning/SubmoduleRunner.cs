using System.Globalization;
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

/// <summary>Brings submodules to their commits, downloading what each lacks. Any number may run at once.</summary>
internal sealed class SubmoduleRunner(SubmoduleRequest request, SubmoduleStorage storage)
{
    private readonly Lock firstConnection = new();
    private readonly Lock gitsTurn = new();
    private bool hasConnected;

    /// <summary>Null if nothing was checked out.</summary>
    public CheckoutReport? Run(SubmoduleJob job, Feedback feedback)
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

    private static Step[] Detach(Workspace workspace, ObjectId commit)
    {
        var head = workspace.Repository.ReadHead();
        string from = head.Branch is null ? head.Commit.ToString() : RefNames.Short(head.Branch);
        return
        [
            new MoveHead(head, new Head(null, commit), $"checkout: moving from {from} to {commit}"),
            PostCheckout.OfBranch(workspace.Repository, head.Commit, commit),
        ];
    }

    private static bool Lacks(Workspace workspace, ObjectId commit)
    {
        workspace.Objects.Rescan();
        return !workspace.Objects.Contains(commit);
    }

    private static void Fetch(Workspace workspace, int? depth, params string[] operands) => Downloads.Fetch(
        workspace.Repository, DepthOption(depth), operands, "fetch", workspace.Invocation, isForSubmodule: true);

    /// <summary>No branch need reach the recorded commit, least of all in a shallow download.</summary>
    private static void FetchByName(Workspace workspace, ObjectId commit, int? depth)
    {
        if (Lacks(workspace, commit))
        {
            Fetch(workspace, depth, SubmoduleSettings.DefaultRemote(workspace.Repository), commit.ToString());
            workspace.Objects.Rescan();
        }
    }

    private CheckoutReport? Clone(SubmoduleJob job, Invocation invocation)
    {
        int? depth = job.Submodule.IsShallow ? 1 : request.Depth;
        TransportOption[] branches = request.IsSingleBranch is bool isSingle
            ? [new(isSingle ? "--single-branch" : "--no-single-branch")]
            : [];
        TransportOption[] options = [new("--separate-git-dir", job.GitDirectory), .. DepthOption(depth), .. branches];
        job.Parent.Invocation.Feedback.Note($"Cloning the submodule '{job.PathFromTop}'");
        using var folder = new NewFolder(job.Folder);
        using var clone = Connect(new CloneSource(job.Url!, options) { IsForSubmodule = true }, job, invocation);
        bool hasOwnCommand = SubmoduleSettings.UpdateMode(job.Parent.Repository, job.Submodule) is ['!', ..];
        clone.Download(hasOwnCommand ? default : job.Commit);

        // Git's link to the repository is an absolute path.
        OwnFiles.Delete(Path.Join(job.Folder, Discovery.DotGit));
        SubmoduleMap.Connect(job.GitDirectory, job.Folder);
        folder.Keep();
        storage.Keep(job.GitDirectory);
        if (hasOwnCommand)
        {
            // Forced, as git runs it for a new clone even if HEAD is the commit already.
            LeaveToGit(job, isForced: true);
            return null;
        }

        using var workspace = clone.NewWorkspace();
        FetchByName(workspace, job.Commit, depth);
        return clone.CheckOut(workspace, job.Commit, Detach(workspace, job.Commit));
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

    private CheckoutReport? Move(SubmoduleJob job, Invocation invocation)
    {
        using var workspace = job.Open(invocation);
        bool isCheckedOut = File.Exists(workspace.Repository.Layout.IndexFile);
        if (isCheckedOut && !request.IsForced && workspace.Repository.ReadHead().Commit == job.Commit)
        {
            return null;
        }

        if (isCheckedOut && SubmoduleSettings.UpdateMode(job.Parent.Repository, job.Submodule) != "checkout")
        {
            LeaveToGit(job, request.IsForced);
            return null;
        }

        if (Lacks(workspace, job.Commit))
        {
            Fetch(workspace, request.Depth);
            FetchByName(workspace, job.Commit, request.Depth);
        }

        var target = new SwitchRequest { Target = job.Commit.ToString(), Force = request.IsForced };
        return Switch.Choose(workspace, target).Run();
    }

    /// <summary>The user has asked for a merge, a rebase or a command of their own in place of a checkout.</summary>
    private void LeaveToGit(SubmoduleJob job, bool isForced)
    {
        var invocation = job.Parent.Invocation;
        string[] force = isForced ? ["--force"] : [];
        var depth = DepthOption(request.Depth).Select(option => option.Argument);
        var git = job.Parent.Repository.Git(
            ["submodule", "update", .. force, .. depth, "--", $":(literal){job.Submodule.Path.ToText()}"]);
        lock (gitsTurn)
        {
            var result = ChildProcess.Run(git, relay: invocation.Feedback, cancellation: invocation.Cancellation);
            Array.ForEach(result.Lines, line => invocation.Feedback.Print(line));
            result.OrThrow("update it as its 'update' setting says");
        }
    }
}
