using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Repository.Steps;

/// <summary>Replaces a file in the git directory, such as MERGE_MSG; null stands for no file.</summary>
/// <param name="Name">Its path there, with slashes. A folder comes with its first file and goes with its last.</param>
internal sealed record WriteStateFile(string Name, byte[]? From, byte[]? To) : Step
{
    public static WriteStateFile FromCurrent(IRepository repository, string name, byte[]? to)
    {
        string file = Path.Join(repository.Layout.GitDirectory, name);
        return new(name, File.Exists(file) ? File.ReadAllBytes(file) : null, to);
    }

    /// <summary>The steps that remove a folder such as "sequencer", if it is there.</summary>
    public static List<Step> RemoveFolder(IRepository repository, string name)
    {
        string root = repository.Layout.GitDirectory, folder = Path.Join(root, name);
        string[] files = Directory.Exists(folder) ? Directory.GetFiles(folder, "*", SearchOption.AllDirectories) : [];
        return [.. files.Select(
            file => FromCurrent(repository, HostPaths.Slashed(Path.GetRelativePath(root, file)), null))];
    }

    public override void Check(IRepository repository) =>
        RefuseIfLocked(Path.Join(repository.Layout.GitDirectory, Name) + ".lock");

    public override void Take(IRepository repository) => Put(repository, To);

    public override void Undo(IRepository repository) => Put(repository, From);

    private void Put(IRepository repository, byte[]? content)
    {
        string root = repository.Layout.GitDirectory, file = Path.Join(root, Name);
        string folder = Path.GetDirectoryName(file)!;
        if (content is not null)
        {
            // Only the holder of index.lock writes these files, so one name for the draft is enough.
            string draft = Path.Join(root, "pcheckout-draft");
            File.WriteAllBytes(draft, content);
            Directory.CreateDirectory(folder);
            OwnFiles.Replace(draft, file);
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
