using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Objects;

/// <summary>Where an object is: a pack and an offset, or a loose file.</summary>
internal readonly record struct ObjectLocation(Pack? Pack, long Offset, string? LoosePath)
{
    public bool Exists => Pack is not null || LoosePath is not null;
}

/// <summary>
/// A repository's packs and loose objects, with its alternates. Thread-safe; finding an object takes no lock.
/// </summary>
internal sealed class ObjectStore : IDisposable
{
    private const int DeepestReplacement = 5;

    private readonly List<(string Path, StorageKind Storage)> directories;
    private readonly IReadOnlyDictionary<ObjectId, ObjectId>? replacements;
    private readonly HashSet<string> opened = [];
    private volatile Pack[] packs = [];
    private CheckoutException? damagedPack;

    private ObjectStore(
        string objectsDirectory, ObjectFormat format, IReadOnlyDictionary<ObjectId, ObjectId>? replacements)
    {
        Format = format;
        OwnDirectory = objectsDirectory;
        this.replacements = replacements is { Count: > 0 } ? replacements : null;
        directories = Alternates.Of(objectsDirectory).ConvertAll(path => (path, FileSystem.Storage.Probe(path)));
        Rescan();
    }

    public ObjectFormat Format { get; }

    public WritePolicy Writing { get; set; } = WritePolicy.Default;

    /// <summary>Where new objects go.</summary>
    public string OwnDirectory { get; }

    /// <summary>The repository's own folder of objects, and its alternates.</summary>
    public IEnumerable<string> Directories => directories.Select(directory => directory.Path);

    public IReadOnlyList<Pack> Packs => packs;

    /// <summary>The slowest kind of storage that holds objects.</summary>
    public StorageKind Storage { get; private set; }

    /// <summary>Set in a partial clone: fetches objects that are promised but not here.</summary>
    public Action<IReadOnlyCollection<ObjectId>>? Fetcher { get; set; }

    /// <summary>Set while a clone's pack arrives: single objects are then read from that.</summary>
    public IArrivingObjects? Arriving { get; set; }

    public static ObjectStore Open(
        string objectsDirectory, ObjectFormat format, IReadOnlyDictionary<ObjectId, ObjectId>? replacements = null) =>
        new(objectsDirectory, format, replacements);

    public ObjectReader NewReader() => new(this);

    public bool Contains(in ObjectId id) => Locate(id).Exists;

    public ObjectLocation Locate(in ObjectId wanted)
    {
        var id = replacements is null ? wanted : Replaced(wanted);
        foreach (var pack in packs)
        {
            if (pack.Index.Find(id) is >= 0 and long offset)
            {
                return new ObjectLocation(pack, offset, null);
            }
        }

        foreach (var (directory, _) in directories)
        {
            string path = LooseObject.PathOf(directory, id);
            if (File.Exists(path))
            {
                return new ObjectLocation(null, 0, path);
            }
        }

        return default;
    }

    /// <summary>
    /// Looks again for objects that were not found: a repack may have moved them, or a promisor may have them.
    /// </summary>
    public void Recover(IReadOnlyCollection<ObjectId> missing)
    {
        Rescan();
        if (Fetcher is not null && missing.Where(id => !Contains(id)).Distinct().ToList() is { Count: > 0 } absent)
        {
            Fetcher(absent);
            Rescan();
        }
    }

    /// <summary>An unreadable pack only matters once an object turns out to be nowhere else.</summary>
    public CheckoutException Missing(in ObjectId id, string? neededFor = null) =>
        damagedPack ?? Damage.Missing(id, neededFor);

    /// <summary>Opens the packs that have appeared.</summary>
    public void Rescan()
    {
        lock (opened)
        {
            List<Pack> all = [.. packs];
            foreach (var (directory, storage) in directories)
            {
                string folder = Path.Join(directory, "pack");
                string[] files = Directory.Exists(folder) ? Directory.GetFiles(folder) : [];
                foreach (string file in files)
                {
                    if (file.EndsWith(".idx", StringComparison.Ordinal)
                        && !opened.Contains(file)
                        && TryOpen(file, storage) is { } pack)
                    {
                        opened.Add(file);
                        all.Add(pack);
                    }
                }

                Storage = storage > Storage ? storage : Storage;
            }

            // The largest pack is the likeliest to hold an object, and has the best deltas.
            all.Sort((a, b) => b.Index.Count.CompareTo(a.Index.Count));
            packs = [.. all];
        }
    }

    public void Dispose()
    {
        foreach (var pack in packs)
        {
            pack.Dispose();
        }

        packs = [];
    }

    private Pack? TryOpen(string indexPath, StorageKind storage)
    {
        try
        {
            return new Pack(indexPath, Format, storage);
        }
        catch (FileNotFoundException)
        {
            // A repack is at work, or an index has outlived its pack.
            return null;
        }
        catch (CheckoutException damage)
        {
            damagedPack ??= damage;
            return null;
        }
    }

    private ObjectId Replaced(ObjectId id)
    {
        for (int depth = 0; replacements!.TryGetValue(id, out var next); depth++)
        {
            id = depth < DeepestReplacement
                ? next
                : throw CheckoutException.Fatal($"the replace refs of {id} nest more than {DeepestReplacement} deep. "
                    + "Remove one with 'git replace -d'.");
        }

        return id;
    }
}
