using ParallelCheckout.Conversion;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;

namespace ParallelCheckout.WorkTree;

/// <summary>What stat data alone says of a tracked file.</summary>
internal enum Look
{
    Clean,

    /// <summary>It matches, but was written so near the index that an edit could have kept it.</summary>
    Racy,

    /// <summary>It does not match, yet the content may.</summary>
    Touched,
    Changed,
}

/// <summary>Tells whether files differ from the index, by git's rules. Thread-safe.</summary>
internal sealed class ChangeDetector(
    Workspace workspace, Timestamp indexWritten, Func<Attributes> loadAttributes) : IDisposable
{
    private readonly StatCheck statCheck = new(
        workspace.Repository.Config.GetBool("core.trustctime") ?? true,
        workspace.Repository.Config.Get("core.checkStat") == "minimal");

    private readonly bool modeCounts = FileModes.AreVisible && FileModes.AreCompared(workspace.Repository.Config);
    private readonly bool hasLinks = FileModes.HasLinks(workspace.Repository.Config);

    // Most runs hash nothing, and so never read the attributes.
    private readonly Lazy<Converter> converter = new(() =>
        new Converter(
            workspace.Repository, loadAttributes(), workspace.Invocation.Feedback, workspace.Invocation.Cancellation));

    /// <summary>For the surveyed files, against <paramref name="index"/>.</summary>
    public static ChangeDetector For(Survey survey, GitIndex index) => new(
        survey.Target.Workspace,
        index.Written,
        () => AttributeFiles.ForReading(survey, index.Entries, AttributeSource.WorkTreeFirst));

    /// <summary>
    /// Whether an edit in the clock tick of <paramref name="modified"/> could have come after
    /// <paramref name="moment"/>.
    /// </summary>
    public static bool IsRacy(Timestamp modified, Timestamp moment) =>
        modified.Seconds > moment.Seconds
        || (modified.Seconds == moment.Seconds
            && (modified.Nanoseconds == 0 || modified.Nanoseconds >= moment.Nanoseconds));

    public Look LookAt(in IndexEntry entry, in FileStatus status)
    {
        if (entry.Stage != 0 || entry.Has(EntryMarks.IntentToAdd) || !HasShapeOf(entry.Mode, status))
        {
            return Look.Changed;
        }

        if (entry.Mode == EntryMode.Submodule)
        {
            return Look.Clean;
        }

        // A recorded size of 0 is git's mark for "read the content".
        if (entry.Stat.Size == 0 && entry.Id != workspace.Objects.Format.EmptyBlob)
        {
            return Look.Touched;
        }

        if (!StatRules.Matches(entry.Stat, status.Stat, statCheck))
        {
            return entry.Stat.Size == status.Stat.Size ? Look.Touched : Look.Changed;
        }

        // Unless the two times were compared to the nanosecond, anything in the index's second is in doubt.
        bool isExact = !statCheck.Minimal && entry.Stat.Modified == status.Stat.Modified;
        return IsRacy(isExact ? entry.Stat.Modified : entry.Stat.Modified with { Nanoseconds = 0 }, indexWritten)
            ? Look.Racy
            : Look.Clean;
    }

    public bool IsClean(FileReader reader, in IndexEntry entry, in FileStatus status) => LookAt(entry, status) switch
    {
        Look.Clean => true,
        Look.Changed => false,
        _ => Holds(reader, entry.Path, status, new TreeItem(entry.Mode, entry.Id)),
    };

    /// <summary>Whether adding the file would give the item, whatever its stat data.</summary>
    public bool Holds(FileReader reader, GitPath path, in FileStatus status, in TreeItem item)
    {
        if (!item.Exists || !HasShapeOf(item.Mode, status))
        {
            return false;
        }

        return item.Mode == EntryMode.Submodule || Hash(reader, path, status, item, writer: null) == item.Id;
    }

    /// <summary>What <c>git add</c> would stage in place of <paramref name="staged"/>; nothing for a folder.</summary>
    /// <param name="writer">Stores the blob too.</param>
    public TreeItem ItemOf(FileReader reader, GitPath path, in FileStatus status, TreeItem staged, ObjectWriter? writer)
    {
        if (status.Kind is not (FileKind.File or FileKind.Link))
        {
            return default;
        }

        var mode = status.IsExecutable && modeCounts ? EntryMode.Executable : EntryMode.File;
        if (staged.Exists && HasShapeOf(staged.Mode, status))
        {
            mode = staged.Mode;
        }
        else if (status.Kind == FileKind.Link)
        {
            mode = EntryMode.Symlink;
        }

        var id = Hash(reader, path, status, new TreeItem(mode, staged.Mode.IsFile() ? staged.Id : default), writer);
        return id.IsNone ? default : new TreeItem(mode, id);
    }

    public void Dispose()
    {
        if (converter.IsValueCreated)
        {
            converter.Value.Dispose();
        }
    }

    /// <summary>None when the file has gone.</summary>
    private ObjectId Hash(FileReader reader, GitPath path, in FileStatus status, in TreeItem like, ObjectWriter? writer)
    {
        if (like.Mode != EntryMode.Symlink)
        {
            using var file = reader.Files.OpenRead(path);
            return file is null ? default : converter.Value.HashAsBlob(path, file, like.Id, reader.Objects, writer);
        }

        byte[]? target = status.Kind == FileKind.Link
            ? reader.Files.ReadLink(path)
            : AttributeFiles.ReadFile(reader.Files, path);
        return target is null
            ? default
            : writer?.Write(ObjectType.Blob, target) ?? workspace.Objects.Format.Hash(ObjectType.Blob, target);
    }

    private bool HasShapeOf(EntryMode mode, in FileStatus status) => mode switch
    {
        EntryMode.Submodule => status.Kind == FileKind.Folder,
        EntryMode.Symlink => status.Kind == FileKind.Link || (status.Kind == FileKind.File && !hasLinks),
        _ => status.Kind == FileKind.File && (!modeCounts || status.IsExecutable == (mode == EntryMode.Executable)),
    };
}
