using ParallelCheckout.Index;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Naming;

/// <summary>Something about a path that goes wrong on Windows. <paramref name="Rule"/> is a stable code.</summary>
internal sealed record Finding(GitPath Path, Severity Severity, string Rule, string Message);

/// <summary>Judges a whole tree by Windows' rules, with no disk at hand.</summary>
internal static class Portability
{
    private const string PlainLink = "a symbolic link becomes a plain file without Developer Mode and core.symlinks";

    /// <summary>Room for a work tree such as C:\Users\firstname.lastname\source\repos\some-project.</summary>
    private const int UsualRootLength = 60;

    /// <summary>As in C:\r.</summary>
    private const int ShortestRootLength = 4;

    /// <summary>The findings by severity, then by path. Entries that cannot be written get the skip mark.</summary>
    /// <param name="impossibleTargets">The blobs that no link can have for its target.</param>
    public static List<Finding> Inspect(IndexEntry[] entries, HashSet<ObjectId> impossibleTargets)
    {
        List<Finding> findings = [];
        var paths = new GitPath[entries.Length];
        for (int i = 0; i < entries.Length; i++)
        {
            ref var entry = ref entries[i];
            paths[i] = entry.Path;
            if (InspectName(entry) is { } finding)
            {
                findings.Add(finding);
                entry.Marks |= EntryMarks.SkipWorktree;
                continue;
            }

            if (LongPaths.IsTooLong(entry.Path, UsualRootLength))
            {
                findings.Add(LongPath(entry.Path));
            }

            if (entry.Mode == EntryMode.Symlink)
            {
                findings.Add(impossibleTargets.Contains(entry.Id)
                    ? Error(entry.Path, NameFault.LinkTarget, default)
                    : new(entry.Path, Severity.Note, "symlink", PlainLink));
            }
        }

        findings.AddRange(Collisions.Find(entries, paths, _ => true).Select(collision => collision.Entry is null
            ? new Finding(
                collision.Loser,
                Severity.Warning,
                "folder-case",
                $"Windows makes one folder of this and '{collision.Winner}'")
            : Error(collision.Loser, NameFault.CaseCollision, collision.Winner)));
        findings.AddRange(ShortNameClashes(paths));
        return [.. findings.OrderBy(finding => finding.Severity).ThenBy(finding => finding.Path)];
    }

    private static Finding? InspectName(in IndexEntry entry) =>
        PathSafety.Fault(entry.Path, entry.Mode, NameRules.Windows) is { } danger
            ? new(entry.Path, Severity.Error, "unsafe-path", danger)
        : WindowsNames.Fault(entry.Path) is not NameFault.None and var fault ? Error(entry.Path, fault, default)
        : null;

    private static Finding Error(GitPath path, NameFault fault, GitPath holder) =>
        new(path, Severity.Error, fault.Code(), fault.Describe(holder));

    private static Finding LongPath(GitPath path) => LongPaths.LongestRoot(path) is >= ShortestRootLength and int room
        ? new(
            path,
            Severity.Warning,
            "long-path",
            $"git needs core.longpaths unless the work tree's own path has at most {room} characters")
        : new(
            path,
            Severity.Error,
            "long-path",
            "git needs core.longpaths wherever the work tree is: "
                + $"Windows' limit is {LongPaths.MaxFileLength} characters");

    /// <summary>A look-alike is a fault only beside a long name that Windows could shorten to it.</summary>
    private static IEnumerable<Finding> ShortNameClashes(GitPath[] paths)
    {
        var lookAlikes = Names(paths.Where(ShortNames.HasLookAlike))
            .Where(path => ShortNames.IsLookAlike(path.Name))
            .ToList();
        var folders = lookAlikes.Select(path => path.Parent).ToHashSet(CaseFolding.Comparer);
        var longNames = Names(folders.Count == 0 ? [] : paths)
            .Where(path => folders.Contains(path.Parent) && !ShortNames.IsLookAlike(path.Name))
            .ToLookup(Family, CaseFolding.Comparer);
        return lookAlikes
            .Where(path => !Family(path).IsRoot)
            .SelectMany(
                path => longNames[Family(path)].Take(1),
                (path, holder) => Error(path, NameFault.ShortNameCollision, holder));

        static GitPath Family(GitPath path) =>
            ShortNames.Family(path.Name) is { } family ? path.Parent.Child(GitPath.From(family).Span) : default;
    }

    /// <summary>The sorted paths and, once each, the folders above them.</summary>
    private static IEnumerable<GitPath> Names(IEnumerable<GitPath> paths) =>
        paths.SelectMany(path => path.Folders().Prepend(path)).Distinct();
}
