using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;

namespace ParallelCheckout.Execution.Names;

/// <summary>
/// Asks the disk what its names mean. Listings are remembered, so an instance serves one thread
/// and one stretch in which nothing is written. It keeps a folder open, which could then be neither removed nor renamed.
/// </summary>
internal sealed class Volume(IWorkTree shared, NameSettings settings) : IDisposable
{
    private readonly IWorkTree tree = shared.Fork();
    private readonly Dictionary<GitPath, Listing> listings = [];
    private readonly Dictionary<GitPath, bool> caseByFolder = [];

    /// <summary>Whether the last name could stand for another one by more than its case. Windows never normalises.</summary>
    public static bool MayBeAlias(GitPath path) => ShortNames.IsLookAlike(path.Name) || (!OperatingSystem.IsWindows() && !Ascii.IsValid(path.Name));

    /// <summary>NTFS decides this for each folder, and a new folder takes after its parent.</summary>
    public bool IgnoresCaseIn(GitPath folder)
    {
        while (!folder.IsRoot && !IsFolder(folder))
        {
            folder = folder.Parent;
        }

        if (!caseByFolder.TryGetValue(folder, out bool ignores))
        {
            caseByFolder[folder] = ignores = TryOtherCase(folder) ?? (folder.IsRoot ? TryInEmptyRoot() : IgnoresCaseIn(folder.Parent));
        }

        return ignores;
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

    /// <summary>The path with its last name as the folder lists it, which differs when that name is only an alias.</summary>
    public GitPath RealName(GitPath path)
    {
        var folder = path.Parent;
        var listing = ListingOf(folder);
        if (listing.Names.Contains(path))
        {
            return path;
        }

        if (listing.NamesInAnyCase.TryGetValue(path, out var listed))
        {
            return listing.MayHideCase ? path : listed;
        }

        if (listing.ById is null)
        {
            listing.ById = [];
            foreach (var name in listing.Names.Order())
            {
                listing.ById.TryAdd(tree.Identify(name) ?? default, name);
            }
        }

        return tree.Identify(path) is { } id && listing.ById.TryGetValue(id, out listed) ? listed : path;
    }

    public void Dispose() => tree.Dispose();

    /// <summary>Looks a listed name up in the other case; null when no name in the folder has a letter.</summary>
    private bool? TryOtherCase(GitPath folder)
    {
        var names = ListingOf(folder).Names;
        foreach (var path in names)
        {
            byte[] other = path.Name.ToArray();
            if (Array.FindIndex(other, b => char.IsAsciiLetter((char)b)) is >= 0 and int letter)
            {
                other[letter] ^= 'a' - 'A';
                return !names.Contains(folder.Child(other)) && tree.Stat(folder.Child(other)).Exists;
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

    private Listing ListingOf(GitPath folder)
    {
        if (!listings.TryGetValue(folder, out var listing))
        {
            HashSet<GitPath> names = [.. tree.List(folder).Select(entry => folder.Child(entry.Name))];

            // lowntfs-3g lists every name in lower case. There, as for git, a name in another case is the same name.
            bool mayHideCase = settings.Family == VolumeFamily.WindowsThroughFuse && !names.Any(path => path.Name.ContainsAnyInRange((byte)'A', (byte)'Z'));
            listings[folder] = listing = new Listing(names, new(names, CaseFolding.Comparer), mayHideCase);
        }

        return listing;
    }

    private sealed record Listing(HashSet<GitPath> Names, HashSet<GitPath> NamesInAnyCase, bool MayHideCase)
    {
        public Dictionary<FileId, GitPath>? ById { get; set; }
    }
}
