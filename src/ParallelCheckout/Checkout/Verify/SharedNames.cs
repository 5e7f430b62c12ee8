using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>A folder that is to take another case.</summary>
internal sealed record Respelling(GitPath From, GitPath To);

/// <summary>
/// When "README" leaves and "readme" comes, a survey finds one file under both names. This gives each such file
/// or folder to one of its names and makes it missing for the others, so that what follows need not know of aliases.
/// </summary>
internal sealed class SharedNames(Plan plan, Survey survey, Volume volume)
{
    private readonly PathMap<Owner> owners = new(PathCase.Ignored);
    private readonly List<Respelling> respellings = [];

    /// <summary>Folders whose name belongs to something else, so that nothing found below them is theirs.</summary>
    private readonly HashSet<Folder> vacated = [];

    /// <param name="claim">How well an item may claim what was found there: lowest first, null not at all.</param>
    public static (Survey Survey, List<Respelling> Respellings) Separate(
        Plan plan, Survey survey, Func<int, int?> claim)
    {
        if (!survey.Target.Names.HasAliases)
        {
            return (survey, []);
        }

        using var volume = survey.Target.NewVolume();
        var shared = new SharedNames(plan, survey, volume);
        shared.FindOwners(claim);
        return (shared.owners.Count == 0 ? survey : shared.HideFromOthers(), shared.respellings);
    }

    private void FindOwners(Func<int, int?> claim)
    {
        HashSet<Folder> staying = [];
        for (int item = 0; item < plan.Work.Length; item++)
        {
            ref readonly var work = ref plan.Work[item];
            var folder = survey.Tree.FolderOf(item);
            while (work.Target.Exists && folder is not null && staying.Add(folder))
            {
                folder = folder.Parent;
            }

            bool isLeaf = survey[item].Kind != FileKind.Folder || work.Was.Mode == EntryMode.Submodule;
            if (survey[item].Exists && isLeaf && claim(item) is { } rank)
            {
                Claim(work.Path, rank);
            }
        }

        foreach (var folder in survey.Tree.Folders[1..])
        {
            if (survey.Has(folder) && !staying.Contains(folder))
            {
                Claim(folder.Path, 0);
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

    private Survey HideFromOthers()
    {
        var folders = survey.Tree.Folders[1..].FindAll(IsAnothers);
        int[] items = survey.Tree.Where(item => vacated.Contains(survey.Tree.FolderOf(item))
            || (survey[item].Exists && OwnerOf(plan.Work[item].Path) is not null));
        return survey.Without(items, folders);
    }

    /// <summary>Asked of each folder after its parent.</summary>
    private bool IsAnothers(Folder folder)
    {
        if (vacated.Contains(folder.Parent!))
        {
            return vacated.Add(folder);
        }

        if (survey.KindOf(folder) <= FileKind.Blocked || OwnerOf(folder.Path) is not { } owner)
        {
            return false;
        }

        if (!survey.Has(folder) || !CaseFolding.Same(owner.Span, folder.Path.Span))
        {
            return vacated.Add(folder);
        }

        // A folder of another case may go once it is empty, or stay and be shared with what is in it.
        bool getsFiles = plan.Entries.HasFilesInside(folder.Path);
        if (getsFiles && !owner.Name.SequenceEqual(folder.Path.Name) && !plan.Entries.HasFilesInside(owner))
        {
            respellings.Add(new Respelling(folder.Path.Parent.Child(owner.Name), folder.Path));
        }

        return getsFiles;
    }

    /// <summary>The other path to which the file at this one belongs.</summary>
    private GitPath? OwnerOf(GitPath path) =>
        owners.Get(Key(path)) is { } owner && owner.Path != path && volume.IsSameFile(owner.Path, path)
            ? owner.Path
            : null;

    private GitPath Key(GitPath path) => Volume.MayBeAlias(path) ? volume.RealName(path) : path;

    private sealed record Owner(GitPath Path, int Rank);
}
