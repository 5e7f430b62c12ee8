using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;

namespace ParallelCheckout.WorkTree;

/// <summary>
/// Asks the disk what its names mean. Listings are remembered, so an instance serves one thread
/// and one stretch in which nothing is written. It keeps a folder open, which could then be neither
/// removed nor renamed.
/// </summary>
internal sealed class Volume(IWorkTree shared, NameSettings settings) : IDisposable
{
    private readonly IWorkTree tree = shared.Fork();
    private readonly PathMap<Listing> listings = new();

    /// <summary>
    /// Whether the last name could stand for another one by more than its case. Windows never normalises.
    /// </summary>
    public static bool MayBeAlias(GitPath path) =>
        ShortNames.IsLookAlike(path.Name) || (!OperatingSystem.IsWindows() && !Ascii.IsValid(path.Name));

    /// <summary>NTFS decides this for each folder, and a new folder takes after its parent.</summary>
    public bool IgnoresCaseIn(GitPath folder)
    {
        while (!folder.IsRoot && !IsFolder(folder))
        {
            folder = folder.Parent;
        }

        return ListingOf(folder).IgnoresCase ??= TryOtherCase(folder)
            ?? (folder.IsRoot ? TryInEmptyRoot() : IgnoresCaseIn(folder.Parent));
    }

    /// <summary>False too for a name that the volume will not even look up.</summary>
    public bool Has(GitPath path)
    {
        try
        {
            return tree.Stat(path).Exists;
        }
        catch (FileSystemException failure) when (failure.Error == FileError.InvalidName)
        {
            return false;
        }
    }

    public bool IsFolder(GitPath path) => tree.Stat(path).Kind == FileKind.Folder;

    public bool IsSameFile(GitPath left, GitPath right) => tree.Identify(left) is { } id && id == tree.Identify(right);

    /// <summary>
    /// The path with its last name as the folder lists it, which differs when that name is only an alias.
    /// </summary>
    public GitPath RealName(GitPath path)
    {
        var listing = ListingOf(path.Parent);
        var name = new GitPath(path.Name.ToArray());
        if (listing.Names.Contains(name))
        {
            return path;
        }

        if (listing.NamesInAnyCase.Get(name) is { } listed)
        {
            // lowntfs-3g lists every name in lower case. There, as for git, a name in another case is the same name.
            return settings.Family == VolumeFamily.WindowsThroughFuse && !listing.HasCapitals
                ? path
                : path.Parent.Child(listed);
        }

        return FindById(path, listing);
    }

    public void Dispose() => tree.Dispose();

    /// <summary>Looks a listed name up in the other case; null when no name in the folder has a letter.</summary>
    private bool? TryOtherCase(GitPath folder)
    {
        var names = ListingOf(folder).Names;
        foreach (byte[] name in names.Values)
        {
            byte[] other = [.. name];
            for (int i = 0; i < other.Length; i++)
            {
                other[i] ^= (byte)(char.IsAsciiLetter((char)other[i]) ? 'a' - 'A' : 0);
            }

            if (!other.AsSpan().SequenceEqual(name))
            {
                return !names.Contains(new GitPath(other)) && tree.Stat(folder.Child(other)).Exists;
            }
        }

        return null;
    }

    /// <summary>A new export folder offers no name to try, so one is made for the purpose.</summary>
    private bool TryInEmptyRoot()
    {
        var probe = GitPath.From(".pcheckout-CASE");
        if (settings.IsDryRun || !tree.CreateFolder(probe))
        {
            return settings.Family >= VolumeFamily.Windows;
        }

        bool ignores = tree.Stat(GitPath.From(".pcheckout-case")).Exists;
        tree.RemoveFolder(probe);
        return ignores;
    }

    private GitPath FindById(GitPath path, Listing listing)
    {
        // Backwards, so that of several hard links the first in index order is named.
        if (listing.ById is null)
        {
            listing.ById = [];
            foreach (var sibling in listing.Names.Values.Select(name => path.Parent.Child(name)).OrderDescending())
            {
                listing.ById[tree.Identify(sibling) ?? default] = sibling;
            }
        }

        return tree.Identify(path) is { } id && listing.ById.TryGetValue(id, out var listed) ? listed : path;
    }

    private Listing ListingOf(GitPath folder) =>
        listings.Get(folder) ?? listings.GetOrAdd(folder, new Listing(tree.List(folder)));

    private sealed class Listing
    {
        public Listing(List<FolderEntry> entries)
        {
            foreach (var (name, _) in entries)
            {
                Names.Set(new GitPath(name), name);
                NamesInAnyCase.Set(new GitPath(name), name);
                HasCapitals |= name.AsSpan().ContainsAnyInRange((byte)'A', (byte)'Z');
            }
        }

        public PathMap<byte[]> Names { get; } = new();

        public PathMap<byte[]> NamesInAnyCase { get; } = new(PathCase.Ignored);

        public bool HasCapitals { get; }

        public bool? IgnoresCase { get; set; }

        public Dictionary<FileId, GitPath>? ById { get; set; }
    }
}
