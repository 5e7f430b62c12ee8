using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// Collects a plan's symlinks and makes them after every file, so that nothing can be written through one.
/// Where none can be made, they become what git makes of them with <c>core.symlinks=false</c>.
/// </summary>
internal sealed class LinkWriter(WriteState state)
{
    private readonly bool hasLinks = FileModes.HasLinks(state.Target.Workspace.Repository.Config);
    private readonly GitPath[] paths = state.Actions.Tree.Paths;
    private readonly List<Link> links = [];

    public bool Takes(EntryMode mode) => hasLinks && mode == EntryMode.Symlink;

    /// <summary>Any thread may call.</summary>
    public void Add(int item, Blob target)
    {
        if (!LinkTargets.IsPossible(target.Length))
        {
            state.Collisions.LoseLink(item);
            return;
        }

        lock (links)
        {
            links.Add(new Link(item, target.Span.ToArray()));
        }
    }

    public void Run(LinkKinds kinds)
    {
        try
        {
            ForEach(
                (writer, link) => writer.CreateLink(link.Item, link.Target, kinds.Of(paths[link.Item], link.Target)));
        }
        catch (FileSystemException failure) when (failure.Error == FileError.NoLinks)
        {
            WriteAsFiles(failure.Cause);
        }
    }

    private void WriteAsFiles(string cause)
    {
        var workspace = state.Target.Workspace;
        string warning = $"symlinks were written as plain files that hold their targets, because {cause}.";

        // The setting comes first: without it, git and a later resume would take the files for changes.
        if (!state.Target.IsExport)
        {
            workspace.Repository.SetConfig("core.symlinks", "false");
            warning +=
                " core.symlinks is now false; once links are possible, set it to true and 'pcheckout restore' them.";
        }

        ForEach((writer, link) => writer.Create(link.Item, new Blob(link.Target), converter: null));
        workspace.Invocation.Feedback.Warn(warning);
    }

    private void ForEach(Action<FileWriter, Link> write) => state.Target.Pool.Run(
        links.Count, () => new FileWriter(state), (writer, i) => write(writer, links[i]), TargetFolder.PathsPerBatch);

    private sealed record Link(int Item, byte[] Target);
}
