using ParallelCheckout.FileSystem;
using ParallelCheckout.Threading;

namespace ParallelCheckout.WorkTree;

/// <summary>
/// Where the files go, be that the work tree or an export's folder, and the way to visit it in parallel.
/// </summary>
internal sealed class TargetFolder(Workspace workspace, IWorkTree files)
{
    public const int PathsPerBatch = 64;

    public Workspace Workspace => workspace;

    public IWorkTree Files => files;

    public WorkerPool Pool => workspace.Pool;

    public bool IsExport { get; init; }

    /// <summary>
    /// False makes a survey find nothing, as in the dry run of an export to a new folder. <see cref="Files"/> may then
    /// be one above it.
    /// </summary>
    public bool Exists { get; init; } = true;

    public NameSettings Names => field ??= new NameSettings(workspace, files);

    public static TargetFolder WorkTreeOf(Workspace workspace) => new(workspace, workspace.WorkTree);

    public FileReader NewReader() => new(files, workspace.Objects);

    public Volume NewVolume() => new(files, Names);

    public void ForEach<T>(List<T> things, Action<IWorkTree, T> visit) =>
        Pool.Run(things.Count, files.Fork, (own, i) => visit(own, things[i]), PathsPerBatch, inOrder: 0);
}
