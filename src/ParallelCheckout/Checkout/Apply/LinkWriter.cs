using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// Collects a site's symlinks and makes them after every file, so that nothing can be written through one.
/// Where none can be made, they become what git makes of them with <c>core.symlinks=false</c>.
/// </summary>
internal sealed class LinkWriter(Workspace workspace, Site site, LinkKinds kinds, ProgressMeter progress)
{
    /// <summary>More than any file system takes.</summary>
    public const int LongestTarget = 32 * 1024;

    private const int LinksPerBatch = 64;

    private readonly List<Link> links = [];

    /// <summary>Git for Windows makes no links unless it is told to.</summary>
    public static bool IsWanted(GitConfig config) => config.GetBool("core.symlinks")
        ?? (!OperatingSystem.IsWindows()
            || Environment.GetEnvironmentVariable("MSYS")?.Contains(
                "winsymlinks:nativestrict", StringComparison.Ordinal) == true);

    /// <summary>Any thread may call.</summary>
    public void Add(int item, Blob target)
    {
        var link = target.Length <= LongestTarget
            ? new Link(item, target.Span.ToArray())
            : throw new FileSystemException(
                FileError.InvalidName,
                "link",
                site.Work[item].Path,
                "its target is longer than any file system allows");
        lock (links)
        {
            links.Add(link);
        }
    }

    public void Run()
    {
        try
        {
            ForEach(links, (writer, link) =>
                writer.CreateLink(link.Item, link.Target, kinds.Of(site.Work[link.Item].Path, link.Target)));
        }
        catch (FileSystemException failure) when (failure.Error == FileError.NoLinks)
        {
            // The setting comes first: without it, git and a later resume would take the files for changes.
            bool isWorkTree = site.Files.Root == workspace.Repository.Layout.WorkTree;
            if (isWorkTree)
            {
                workspace.Repository.SetConfig("core.symlinks", "false");
            }

            ForEach(
                links.FindAll(link => !site.Work[link.Item].Does(Planning.Steps.Settled)),
                (writer, link) => writer.Create(link.Item, new Blob(link.Target), converter: null));
            workspace.Invocation.Feedback.Warn(
                $"symlinks were written as plain files that hold their targets, because {failure.Cause}."
                    + (isWorkTree
                        ? " core.symlinks is now false; "
                            + "once links are possible, set it to true and 'pcheckout restore' them."
                        : ""));
        }
    }

    private void ForEach(List<Link> some, Action<FileWriter, Link> write) =>
        site.Pool.Run(
            some.Count, () => new FileWriter(site, progress), (writer, i) => write(writer, some[i]), LinksPerBatch);

    private sealed record Link(int Item, byte[] Target);
}
