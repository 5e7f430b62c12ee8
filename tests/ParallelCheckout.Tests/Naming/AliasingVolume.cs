using ParallelCheckout.Cli;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.Naming;

/// <summary>
/// Makes a plain folder behave like a volume on which a file answers to more than one name, for what the NTFS
/// driver cannot show: listings that keep case, generated 8.3 names, merged Unicode forms, case-sensitive folders.
/// </summary>
internal sealed class AliasingVolume
{
    private readonly Lock gate = new();
    private readonly Dictionary<string, string> longByShort = new(StringComparer.OrdinalIgnoreCase);
    private readonly Dictionary<GitPath, int> lingering = [];

    public bool MakesShortNames { get; init; }

    /// <summary>Takes "é" and "e" with a combining accent for one letter, as APFS does.</summary>
    public bool MergesForms { get; init; }

    public string? CaseSensitiveFolder { get; init; }

    /// <summary>Runs before each change, with the verb and the path; it may throw.</summary>
    public Action<string, GitPath>? BeforeChange { get; set; }

    /// <summary>
    /// For how many looks at it a removed file keeps its name, as one does that another program has open.
    /// </summary>
    public int LingersFor { get; init; }

    public RunResult PCheckout(TestRepo repo, params string[] arguments) =>
        repo.PCheckout(Wrap, ["-c", "core.ignoreCase=true", .. arguments]);

    private Session Wrap(Session session) =>
        session with { Invocation = session.Invocation with { WrapWorkTree = tree => new Tree(this, tree) } };

    private GitPath Resolve(IWorkTree disk, GitPath path)
    {
        if (path.IsRoot)
        {
            return path;
        }

        var folder = Resolve(disk, path.Parent);
        var wanted = folder.Child(path.Name);
        var comparison = folder.ToText() == CaseSensitiveFolder
            ? StringComparison.Ordinal
            : StringComparison.OrdinalIgnoreCase;
        var names = disk.List(folder).Select(entry => folder.Child(entry.Name)).ToList();
        return names.FirstOrDefault(
            name => Key(name).Equals(Key(wanted), comparison)
                || name.ToText() == longByShort.GetValueOrDefault(wanted.ToText()),
            wanted);
    }

    private string Key(GitPath path) =>
        MergesForms ? path.ToText().Replace("e\u0301", "\u00e9", StringComparison.Ordinal) : path.ToText();

    private void GiveShortName(IWorkTree disk, GitPath path)
    {
        string stem = Path.GetFileNameWithoutExtension(path.ToText());
        if (MakesShortNames && stem.Length > 8 && !longByShort.ContainsValue(path.ToText()))
        {
            var alias = Enumerable.Range(1, 4)
                .Select(number =>
                    path.Parent.Child(GitPath.From($"{stem[..6]}~{number}{Path.GetExtension(path.ToText())}").Span))
                .First(name => !disk.Stat(Resolve(disk, name)).Exists);
            longByShort[alias.ToText()] = path.ToText();
        }
    }

    private sealed class Tree(AliasingVolume volume, IWorkTree disk) : IWorkTree
    {
        public string Root => disk.Root;

        public IWorkTree Fork() => new Tree(volume, disk.Fork());

        public FileStatus Stat(GitPath path) => At(path, real =>
        {
            if (volume.lingering.ContainsKey(real) && --volume.lingering[real] == 0 && volume.lingering.Remove(real))
            {
                disk.Remove(real);
            }

            return disk.Stat(real);
        });

        public FileId? Identify(GitPath path) => At(path, disk.Identify);

        public List<FolderEntry> List(GitPath folder) => At(folder, disk.List);

        public Stream? OpenRead(GitPath path) => At(path, disk.OpenRead);

        public byte[] ReadLink(GitPath path) => At(path, disk.ReadLink);

        public NewFile CreateFile(GitPath path, bool executable) =>
            Create(path, real => disk.CreateFile(real, executable));

        public StatData CreateLink(GitPath path, ReadOnlySpan<byte> target, LinkKind kind)
        {
            byte[] text = target.ToArray();
            return Create(path, real => disk.CreateLink(real, text, kind));
        }

        public bool CreateFolder(GitPath path) => Create(path, disk.CreateFolder);

        public void Remove(GitPath path) => Change(
            "remove", path, volume.LingersFor == 0 ? disk.Remove : real => volume.lingering[real] = volume.LingersFor);

        public bool RemoveFolder(GitPath path) => At(path, disk.RemoveFolder);

        public void Rename(GitPath from, GitPath to) =>
            Change("rename", from, real => disk.Rename(real, volume.Resolve(disk, to.Parent).Child(to.Name)));

        public void Dispose() => disk.Dispose();

        private void Change(string verb, GitPath path, Action<GitPath> request)
        {
            volume.BeforeChange?.Invoke(verb, path);
            lock (volume.gate)
            {
                request(volume.Resolve(disk, path));
            }
        }

        private T Create<T>(GitPath path, Func<GitPath, T> create)
        {
            T created = default!;
            Change("create", path, real =>
            {
                try
                {
                    created = create(real);
                }
                catch (FileSystemException error)
                {
                    throw new FileSystemException(error.Error, "create", path, error.Error.ToString());
                }

                volume.GiveShortName(disk, real);
            });
            return created;
        }

        private T At<T>(GitPath path, Func<GitPath, T> request)
        {
            lock (volume.gate)
            {
                return request(volume.Resolve(disk, path));
            }
        }
    }
}
