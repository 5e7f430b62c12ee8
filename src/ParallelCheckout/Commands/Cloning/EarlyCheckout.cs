using ParallelCheckout.Checkout;
using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Cloning;

/// <summary>
/// A first checkout that starts before its pack has ended. Unless it is finished, its files go again.
/// </summary>
/// <param name="workspace">Becomes its own.</param>
internal sealed class EarlyCheckout(Workspace workspace) : IDisposable
{
    private Operation? operation;
    private Applier? begun;

    public Workspace Workspace => workspace;

    /// <summary>None unless its files are being written.</summary>
    public ObjectId Commit { get; private set; }

    /// <summary>Whether folders were left out, which a second checkout must add.</summary>
    public bool IsPartial { get; private set; }

    public long FilesWritten => begun!.CountWritten();

    /// <summary>
    /// Only a full disk stops the download. After any other failure the ordinary checkout meets it again, and can then
    /// say that the download is kept; and a fault of the pack's comes up again when that is finished.
    /// </summary>
    /// <param name="mayLeaveOut">Whether to go on without the folders whose trees come among the blobs.</param>
    public void TryWrite(ObjectId commitOrTag, IArrivingObjects arriving, bool mayLeaveOut)
    {
        workspace.Objects.Arriving = arriving;
        try
        {
            using var reader = workspace.Objects.NewReader();
            var commit = reader.PeelToCommit(commitOrTag);
            operation = Operation.Begin(workspace, "clone");
            var tree = reader.PeelToTree(commit);
            var soFar = mayLeaveOut && arriving.TypeOf(tree) is not null ? new TreesSoFar(arriving) : null;
            workspace.Objects.Arriving = soFar ?? arriving;
            var edits = operation.TwoWay(default, tree);
            workspace.Objects.Arriving = arriving;
            IsPartial = soFar is { IsPartial: true };
            begun = operation.Prepare(edits with { Origin = new ContentOrigin(RefNames.Head, commit) });
            begun.WriteArriving(arriving);
            Commit = commit;
        }
        catch (Exception failure)
            when (failure is CheckoutException or IOException and not FileSystemException { Error: FileError.NoSpace })
        {
            // Disposing takes back what was written.
        }
        finally
        {
            workspace.Objects.Arriving = null;
        }
    }

    /// <summary>Once the pack is proven and in its place: writes the rest, and the index.</summary>
    public CheckoutReport Finish(IReadOnlyList<Step> steps)
    {
        var applier = begun!;
        begun = null;
        workspace.Objects.Rescan();
        return operation!.Finish(applier, steps);
    }

    public void Dispose()
    {
        begun?.TryTakeBack();
        operation?.Dispose();
        workspace.Dispose();
    }
}
