using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>A folder that is to take another case.</summary>
internal sealed record Respelling(GitPath From, GitPath To);

/// <summary>
/// When "README" leaves and "readme" comes, a survey finds one file under both names. This gives each such file
/// or folder to one of its names and makes it missing for the others, so that what follows need not know of aliases.
/// </summary>
internal sealed class SharedNames(Site site, Volume volume)
{
    private readonly PathMap<Owner> owners = new(PathCase.Ignored);

    /// <summary>Readies a surveyed site for its volume's aliases, if there are any.</summary>
    /// <param name="claim">
    /// How well a place in the site's work may claim what was found there: lowest first, null not at all.
    /// </param>
    public static void Separate(Site site, Plan plan, Ledger ledger, Func<int, int?> claim)
    {
        if (ledger.Settings.HasAliases)
        {
            using var volume = new Volume(site.Files, ledger.Settings);
            var shared = new SharedNames(site, volume);
            shared.FindOwners(claim);
            site.Names = new ContestedWrites(
                site, plan, ledger, shared.owners.Count == 0 ? [] : shared.HideFromOthers(plan.Entries));
        }
    }

    public static bool HasFilesInside(IndexEntry[] entries, GitPath folder)
    {
        for (int at = ~GitIndex.Find(entries, folder.Child([]));
            at < entries.Length && entries[at].Path.IsInside(folder);
            at++)
        {
            if (!entries[at].IsSkipped)
            {
                return true;
            }
        }

        return false;
    }

    private void FindOwners(Func<int, int?> claim)
    {
        HashSet<Folder> staying = [];
        for (int item = 0; item < site.Work.Length; item++)
        {
            ref readonly var work = ref site.Work[item];
            for (var folder = site.FolderOf(item); work.Target.Exists && folder is not null && staying.Add(folder);)
            {
                folder = folder.Parent;
            }

            if (work.Status.Exists
                && (work.Status.Kind != FileKind.Folder || work.Was.Mode == EntryMode.Submodule)
                && claim(item) is { } rank)
            {
                Claim(work.Path, rank);
            }
        }

        for (int depth = 1; depth < site.Levels.Count; depth++)
        {
            foreach (var folder in site.Levels[depth])
            {
                if (folder.Found == FileKind.Folder && !staying.Contains(folder))
                {
                    Claim(folder.Path, 0);
                }
            }
        }
    }

    private void Claim(GitPath path, int rank)
    {
        var key = Key(path);
        if (owners.Get(key) is not { } owner || rank < owner.Rank || (rank == owner.Rank && key == path))
        {
            owners.Set(key, new Owner(path, rank));
        }
    }

    private List<Respelling> HideFromOthers(IndexEntry[] entries)
    {
        List<Respelling> respellings = [];
        HashSet<Folder> vacated = [];
        for (int depth = 1; depth < site.Levels.Count; depth++)
        {
            foreach (var folder in site.Levels[depth])
            {
                if (vacated.Contains(folder.Parent!))
                {
                    folder.Found = FileKind.Missing;
                    vacated.Add(folder);
                }
                else if (folder.Found > FileKind.Blocked && OwnerOf(folder.Path) is { } owner)
                {
                    // A folder of another case may go once it is empty, or stay and be shared with what is in it.
                    if (folder.Found != FileKind.Folder || !CaseFolding.Same(owner.Span, folder.Path.Span))
                    {
                        vacated.Add(folder);
                    }
                    else if (!owner.Name.SequenceEqual(folder.Path.Name)
                        && !HasFilesInside(entries, owner)
                        && HasFilesInside(entries, folder.Path))
                    {
                        respellings.Add(new Respelling(folder.Path.Parent.Child(owner.Name), folder.Path));
                    }

                    folder.Found = vacated.Contains(folder) || HasFilesInside(entries, folder.Path)
                        ? FileKind.Missing
                        : folder.Found;
                }
            }
        }

        for (int item = 0; item < site.Work.Length; item++)
        {
            ref var work = ref site.Work[item];
            if (vacated.Contains(site.FolderOf(item)) || (work.Status.Exists && OwnerOf(work.Path) is not null))
            {
                work.Status = default;
            }
        }

        return respellings;
    }

    /// <summary>The other path to which the file at this one belongs.</summary>
    private GitPath? OwnerOf(GitPath path) =>
        owners.Get(Key(path)) is { } owner && owner.Path != path && volume.IsSameFile(owner.Path, path)
            ? owner.Path
            : null;

    private GitPath Key(GitPath path) => Volume.MayBeAlias(path) ? volume.RealName(path) : path;

    private sealed record Owner(GitPath Path, int Rank);
}
