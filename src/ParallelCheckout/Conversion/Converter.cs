using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.Conversion.Lfs;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Conversion;

/// <summary>
/// Converts between blobs and work-tree files as the attributes say, byte for byte as git does.
/// All members but <see cref="Prepare"/> are thread-safe. Disposing it ends the filter processes.
/// </summary>
internal sealed class Converter : IDisposable
{
    private readonly IRepository repository;
    private readonly Feedback feedback;
    private readonly CancellationToken cancellation;
    private readonly ConversionRules rules;
    private readonly AttributeQuery needingPreparation;
    private readonly Dictionary<string, FilterDriver> drivers = [];
    private LfsFilter? lfs;

    public Converter(IRepository repository, Attributes attributes, Feedback feedback, CancellationToken cancellation)
    {
        this.repository = repository;
        this.feedback = feedback;
        this.cancellation = cancellation;
        rules = new ConversionRules(repository.Config, attributes, DriverNamed);
        needingPreparation = attributes.Query("filter", "working-tree-encoding");
    }

    public ContentOrigin? Origin { get; init; }

    private bool IsSafeCrlf =>
        repository.Config.Get("core.safecrlf") is not "warn" && repository.Config.GetBool("core.safecrlf") == true;

    /// <summary>
    /// Whether writing the file takes a filter program, so that it belongs to <see cref="WriteExternal"/>.
    /// </summary>
    public bool IsExternal(GitPath path) =>
        !needingPreparation.IsEmpty
        && rules.For(path).Filter is { } driver
        && driver.Handles(FilterDirection.Smudge)
        && LfsFor(driver) is null;

    /// <summary>Whether the file's attributes name any filter, be that LFS.</summary>
    public bool HasFilter(GitPath path) => !needingPreparation.IsEmpty && rules.For(path).Filter is not null;

    /// <summary>
    /// Before any change: fails on what could not be written, and downloads the LFS content that is missing.
    /// </summary>
    public void Prepare(IReadOnlyList<(GitPath Path, ObjectId Id)> files, ObjectStore objects, WorkerPool pool)
    {
        if (needingPreparation.IsEmpty)
        {
            return;
        }

        var seen = new HashSet<FilterDriver>();
        var inLfs = new List<(GitPath, ObjectId)>();
        var lfsConfig = default(ObjectId);
        foreach (var file in files)
        {
            lfsConfig = file.Path.Span.SequenceEqual(".lfsconfig"u8) ? file.Id : lfsConfig;
            var plan = rules.For(file.Path);
            if (plan.Encoding is { } name && WorkTreeEncoding.Named(name) is null && Programs.Find("git") is null)
            {
                // Left in UTF-8, the file would be garbled by the next "git add".
                throw CheckoutException.Fatal(
                    $"'{file.Path}' has the working-tree-encoding {GitPath.From(name)}, which needs git. Install it.");
            }

            if (plan.Filter is not { } driver)
            {
                continue;
            }

            if (seen.Add(driver))
            {
                driver.CheckReady(file.Path);
            }

            if (LfsFor(driver) is not null)
            {
                inLfs.Add(file);
            }
        }

        if (inLfs.Count > 0)
        {
            lfs!.Prepare(inLfs, lfsConfig, objects, pool);
        }
    }

    /// <summary>Writes any file, but an external one without the filter's chance to delay it.</summary>
    public void Write(GitPath path, in ObjectId id, Blob content, Stream destination)
    {
        var plan = rules.For(path);
        if (!plan.IsLineEndingsOnly)
        {
            WriteInStages(path, id, content, plan, destination);
        }
        else if (plan.AddsCarriageReturns(content))
        {
            LineEndings.ToCrlf(content, destination);
        }
        else
        {
            content.CopyTo(destination);
        }
    }

    /// <summary>
    /// Filters files for which <see cref="IsExternal"/> holds. Returns when the last, delayed or not, is delivered.
    /// </summary>
    public void WriteExternal(
        IReadOnlyList<(GitPath Path, ObjectId Id)> files,
        ObjectStore objects,
        WorkerPool pool,
        Action<int, Blob> deliver)
    {
        foreach (var group in Enumerable.Range(0, files.Count).GroupBy(item => rules.For(files[item].Path).Filter!))
        {
            int[] items = [.. group];
            if (group.Key.IsParallel)
            {
                pool.Run(items.Length, () => Stream.Null, (_, i) => Load(items[i]));
            }
            else
            {
                Array.ForEach(items, Load);
            }

            group.Key.Finish();
        }

        // Next to a program's time, the order of the pack saves nothing; in index order a filter sees
        // what git shows it.
        void Load(int item) => BlobVisitor.One(objects, files[item].Id, blob => Smudge(item, blob), cancellation);

        void Smudge(int item, Blob blob)
        {
            var (path, id) = files[item];
            var plan = rules.For(path);
            using var stages = new Stages(path, plan, feedback, cancellation);
            var request = new FilterRequest(FilterDirection.Smudge, path, id)
            {
                DeliverLater = content => deliver(item, content)
            };
            var filtered = stages.Filter(request, stages.BeforeSmudge(id, blob));
            if (!request.IsDelayed)
            {
                deliver(item, filtered);
            }
        }
    }

    /// <summary>The id that <c>git add</c> would give the file, whose stream must be able to seek.</summary>
    /// <param name="writer">Stores the blob too.</param>
    public ObjectId HashAsBlob(
        GitPath path, Stream file, ObjectId indexBlob, ObjectReader objects, ObjectWriter? writer = null)
    {
        // Some conversions take two passes; a small file is read once all the same.
        var content = new Blob(file.Length, () => new StreamView(file));
        using var start = new Chunks(content);
        start.MoveNext();
        content = start.IsLast ? new Blob(start.Current) : content;

        var plan = rules.For(path);
        using var stages = new Stages(path, plan, feedback, cancellation);
        if (plan.Filter is { } driver)
        {
            // Only git-lfs puts the content into its store.
            content = writer is null && LfsFor(driver) is not null
                && LfsPointer.Clean(start.Current, content, cancellation) is { } pointer
                ? new Blob(pointer)
                : stages.Filter(new FilterRequest(FilterDirection.Clean, path), content);
        }

        content = stages.Decode(content);
        bool guessedText = plan.Text == TextRule.Auto && LineEndings.Classify(content) == TextShape.TextWithCrlf;
        if (writer is not null)
        {
            bool keepsCrlf = guessedText && !indexBlob.IsNone && HasCrlf(indexBlob, objects.Store);
            var text = guessedText && !keepsCrlf ? TextRule.Always : plan.Text;
            var stored = writer.Write(ObjectType.Blob, stages.Normalise(content, text));
            if (stored != indexBlob)
            {
                stages.RefuseLoss(content, text, checksLineEndings: IsSafeCrlf);
            }

            return stored;
        }

        var id = Hash(stages.Normalise(content, guessedText ? TextRule.Always : plan.Text));

        // Under text=auto a file that was committed with CRLF keeps it. An equal id shows that this one was not.
        return guessedText && id != indexBlob && !indexBlob.IsNone && HasCrlf(indexBlob, objects.Store)
            ? Hash(stages.Normalise(content, TextRule.Never))
            : id;
    }

    public void Dispose()
    {
        foreach (var driver in drivers.Values)
        {
            driver.Dispose();
        }
    }

    private ObjectId Hash(Blob content)
    {
        using var hash = repository.Format.BeginObject(ObjectType.Blob, content.Length);
        Chunks.Hash(content, hash, cancellation);
        return ObjectFormat.Finish(hash);
    }

    private bool HasCrlf(ObjectId blob, ObjectStore objects)
    {
        bool found = false;
        BlobVisitor.One(
            objects, blob, content => found = LineEndings.Classify(content) == TextShape.TextWithCrlf, cancellation);
        return found;
    }

    private void WriteInStages(GitPath path, in ObjectId id, Blob blob, ConversionPlan plan, Stream destination)
    {
        using var stages = new Stages(path, plan, feedback, cancellation);
        var content = stages.BeforeSmudge(id, blob);
        if (plan.Filter is null)
        {
            content.CopyTo(destination);
        }
        else if (LfsFor(plan.Filter)?.TryWrite(path, content, destination) != true)
        {
            stages.Filter(new FilterRequest(FilterDirection.Smudge, path, id), content).CopyTo(destination);
        }
    }

    private LfsFilter? LfsFor(FilterDriver driver) => lfs?.Driver == driver ? lfs : null;

    private FilterDriver DriverNamed(string name)
    {
        lock (drivers)
        {
            if (!drivers.TryGetValue(name, out var driver))
            {
                drivers[name] = driver = new FilterDriver(repository, name, feedback, cancellation) { Origin = Origin };
                lfs ??= LfsFilter.StandingInFor(driver, repository, feedback, cancellation);
            }

            return driver;
        }
    }
}
