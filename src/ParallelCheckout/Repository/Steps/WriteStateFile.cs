using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Repository.Steps;

/// <summary>Replaces a file in the git directory, such as MERGE_MSG; null stands for no file.</summary>
/// <param name="Name">Its path there, with slashes. A folder comes with its first file and goes with its last.</param>
internal sealed record WriteStateFile(string Name, byte[]? From, byte[]? To) : Step
{
    public static WriteStateFile FromCurrent(IRepository repository, string name, byte[]? to) =>
        new(name, OwnFiles.Read(Path.Join(repository.Layout.GitDirectory, name)), to);

    /// <summary>The steps that remove a folder such as "sequencer", if it is there.</summary>
    public static List<Step> RemoveFolder(IRepository repository, string name) =>
    [
        .. OwnFiles.Below(StateFiles.PathOf(repository, name))
            .Select(file => FromCurrent(repository, HostPaths.Below(repository.Layout.GitDirectory, file)!, null)),
    ];

    public override void Check(IRepository repository) =>
        AwaitUnlocked(repository, StateFiles.PathOf(repository, Name));

    public override void Take(IRepository repository) => Put(repository, To);

    public override void Undo(IRepository repository) => Put(repository, From);

    private void Put(IRepository repository, byte[]? content)
    {
        string root = repository.Layout.GitDirectory, file = Path.Join(root, Name);
        string folder = Path.GetDirectoryName(file)!;
        if (content is not null)
        {
            // Only the holder of index.lock writes these files, so one name for the draft is enough.
            string target = OwnFiles.Followed(file);
            string draft = target == file ? Path.Join(root, "pcheckout-draft") : target + ".pcheckout";
            repository.Config.Writing.Replace(draft, target, Flushed.None, content);
        }
        else if (Directory.Exists(folder))
        {
            OwnFiles.Delete(file);
            if (!Directory.EnumerateFileSystemEntries(folder).Any())
            {
                Directory.Delete(folder);
            }
        }
    }
}
