using System.Text;
using System.Text.Unicode;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.WorkTree;

internal enum DiskRole
{
    Untracked,

    /// <summary>A folder that holds tracked files, and perhaps others.</summary>
    TrackedFolder,

    /// <summary>The work tree of another repository, which is no submodule of this one.</summary>
    Repository,

    /// <summary>
    /// What git never lists: a pipe or socket, a .git, and all that is inside a .git or a repository.
    /// </summary>
    Unlisted,
}

/// <summary>Something on disk that is not a tracked file.</summary>
internal sealed record DiskEntry(GitPath Path, FileKind Kind, DiskRole Role, bool IsIgnored)
{
    public bool IsFolder => Kind == FileKind.Folder;

    /// <summary>In index order. Null unless this is a folder that was entered and could be read.</summary>
    public List<DiskEntry>? Children { get; set; }

    /// <summary>This entry and all below it, each folder before its content.</summary>
    public List<DiskEntry> Flatten()
    {
        List<DiskEntry> all = [];
        for (var pending = new Stack<DiskEntry>([this]); pending.TryPop(out var entry);)
        {
            all.Add(entry);
            for (int i = (entry.Children?.Count ?? 0) - 1; i >= 0; i--)
            {
                pending.Push(entry.Children![i]);
            }
        }

        return all;
    }
}

/// <summary>Lists what is on disk but not in the index, a level of folders at a time on the pool.</summary>
/// <param name="rules">Null ignores nothing.</param>
internal sealed class UntrackedScan(Workspace workspace, GitIndex index, IgnoreRules? rules)
{
    private const int FoldersPerBatch = 8;

    private readonly TrackedNames tracked = new(workspace, index);
    private readonly bool ignoresCase = workspace.Repository.Config.GetBool("core.ignorecase") == true;

    /// <summary>Whether what is tracked, or is the repository's own, is given too, as unlisted.</summary>
    public bool OmitsNothing { get; init; }

    /// <summary>Reads a .gitignore for <see cref="IgnoreRules"/>, on any thread.</summary>
    public static Func<GitPath, byte[]?> IgnoreFiles(Workspace workspace, GitIndex index) => path =>
    {
        using var reader = new FileReader(workspace.WorkTree, workspace.Objects);
        return AttributeFiles.ReadIgnoreFile(reader, index, path);
    };

    /// <summary>
    /// The top of the work tree, with the content of each folder that <paramref name="enters"/> accepts.
    /// </summary>
    public DiskEntry Run(Func<DiskEntry, bool> enters)
    {
        var top = new DiskEntry(default, FileKind.Folder, DiskRole.TrackedFolder, IsIgnored: false);
        for (List<DiskEntry> level = [top]; level.Count > 0;)
        {
            workspace.Pool.Run(
                level.Count, workspace.WorkTree.Fork, (files, i) => Fill(files, level[i]), FoldersPerBatch, inOrder: 0);
            level =
                [.. level.SelectMany(folder => folder.Children ?? []).Where(entry => entry.IsFolder && enters(entry))];
        }

        return top;
    }

    private static int InIndexOrder(DiskEntry left, DiskEntry right) =>
        TreeParser.Compare(left.Path.Span, ModeOf(left), right.Path.Span, ModeOf(right));

    private static EntryMode ModeOf(DiskEntry entry) => entry.IsFolder ? EntryMode.Tree : EntryMode.File;

    private void Fill(IWorkTree files, DiskEntry folder)
    {
        try
        {
            List<DiskEntry> children = [];
            foreach (var (name, kind) in files.List(folder.Path))
            {
                var path = folder.Path.Child(name);
                if (Judge(files, folder, path, kind) is var entry && (entry is not null || OmitsNothing))
                {
                    children.Add(entry ?? new(path, kind, DiskRole.Unlisted, IsIgnored: false));
                }
            }

            children.Sort(InIndexOrder);
            folder.Children = children;
        }
        catch (FileSystemException unreadable)
        {
            workspace.Invocation.Feedback.Warn($"{unreadable.Message}; the untracked files in it stay as they are.");
        }
    }

    /// <summary>Null for what is tracked, or is the repository's own.</summary>
    private DiskEntry? Judge(IWorkTree files, DiskEntry parent, GitPath path, FileKind kind)
    {
        bool isDotGit = ignoresCase ? Ascii.EqualsIgnoreCase(path.Name, ".git"u8) : path.Name.SequenceEqual(".git"u8);
        if (isDotGit || kind == FileKind.Other || parent.Role is DiskRole.Repository or DiskRole.Unlisted)
        {
            return parent.Role == DiskRole.TrackedFolder ? null : new(path, kind, DiskRole.Unlisted, parent.IsIgnored);
        }

        var known = tracked.Of(files, path);
        if (kind == FileKind.Folder)
        {
            return JudgeFolder(files, path, known);
        }

        // Git for Windows takes a junction for a folder.
        bool mayBeJunction = kind == FileKind.Link && OperatingSystem.IsWindows() && Directory.Exists(FullPath(path));
        if ((known & (TrackedAs.File | TrackedAs.Submodule)) != 0 || (mayBeJunction && known == TrackedAs.Folder))
        {
            return null;
        }

        return new(path, kind, DiskRole.Untracked, rules?.IsIgnored(path, mayBeJunction) == true);
    }

    private DiskEntry? JudgeFolder(IWorkTree files, GitPath path, TrackedAs known)
    {
        if (known.HasFlag(TrackedAs.Submodule))
        {
            return null;
        }

        if (known.HasFlag(TrackedAs.Folder))
        {
            return new(path, FileKind.Folder, DiskRole.TrackedFolder, IsIgnored: false);
        }

        var role = HoldsRepository(files, path) ? DiskRole.Repository : DiskRole.Untracked;
        return new(path, FileKind.Folder, role, rules?.IsIgnored(path, isFolder: true) == true);
    }

    private bool HoldsRepository(IWorkTree files, GitPath folder)
    {
        try
        {
            if (!files.Stat(folder.Child(".git"u8)).Exists)
            {
                return false;
            }

            // A name that is not UTF-8 cannot be asked about, and a repository is too much to lose on a guess.
            return !Utf8.IsValid(folder.Span) || Discovery.InWorkTree(FullPath(folder)) is not null;
        }
        catch (CheckoutException)
        {
            // A .git file that leads nowhere.
            return false;
        }
        catch (Exception unreadable) when (unreadable is IOException or UnauthorizedAccessException)
        {
            return true;
        }
    }

    private string FullPath(GitPath path) => Path.Join(workspace.WorkTree.Root, path.ToText());
}
