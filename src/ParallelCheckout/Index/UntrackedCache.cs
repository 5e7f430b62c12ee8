using System.Collections;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Patterns;
using static System.Buffers.Binary.BinaryPrimitives;
using static ParallelCheckout.Index.IndexLayout;

namespace ParallelCheckout.Index;

/// <summary>
/// The untracked files of each folder as git last saw them: https://git-scm.com/docs/gitformat-index#_untracked_cache
/// Git itself notices what changes on disk, by a folder's time or from its monitor, and a changed ignore file by its
/// hash. What it cannot notice is that the index now tracks other paths, so those folders are marked for a new look.
/// </summary>
internal sealed class UntrackedCache(ReadOnlyMemory<byte> header, int folderCount)
{
    /// <summary>An entry's stat data without the mode.</summary>
    private const int StatLength = IdOffset - Word;

    /// <summary>Two counts and the end of an empty name.</summary>
    private const int ShortestFolder = 3;

    /// <summary>Each comes before those inside it.</summary>
    private readonly Folder[] folders = new Folder[folderCount];
    private BitArray valid = new(0);
    private BitArray checkOnly = new(0);
    private BitArray hasIgnoreFile = new(0);
    private ReadOnlyMemory<byte> ignoreFileIds;

    /// <summary>Null for malformed data: it is only a cache.</summary>
    public static UntrackedCache? Parse(ExtensionParser parser)
    {
        // The place where it holds, the two global ignore files, git's flags, and the name of a folder's ignore file.
        var start = parser;
        if (!parser.TryVarint(out int placeLength)
            || !parser.TryBytes((long)placeLength + (2 * (StatLength + parser.IdLength)) + Word, out _)
            || !parser.TryText('\0', out _)
            || !parser.TryVarint(out int folderCount)
            || folderCount > parser.Rest.Length / ShortestFolder)
        {
            return null;
        }

        var cache = new UntrackedCache(parser.TakenSince(start), folderCount);
        return folderCount == 0 || (cache.TryParseFolders(ref parser) && cache.TryParseStates(parser)) ? cache : null;
    }

    /// <param name="changedPaths">Each path that git's search for untracked files would now treat otherwise.</param>
    /// <param name="indexWritten">The time of the index that this cache came from.</param>
    public void Invalidate(List<GitPath> changedPaths, Timestamp indexWritten)
    {
        // The cache has the names on disk, whose case may not be the index's.
        var changedFolders = new HashSet<GitPath>(new PathComparer(GlobOptions.IgnoreCase));
        foreach (var path in changedPaths)
        {
            var folder = path.Parent;
            while (changedFolders.Add(folder) && !folder.IsRoot)
            {
                folder = folder.Parent;
            }
        }

        var paths = new GitPath?[folders.Length];
        bool[] stale = new bool[folders.Length];
        for (int i = 0; i < folders.Length; i++)
        {
            var path = i == 0 ? default(GitPath) : paths[folders[i].Parent]?.Child(folders[i].Name.Span);
            bool isChanged = path is { } known && changedFolders.Contains(known);
            paths[i] = isChanged ? path : null;

            // Git doubts a time from the second in which the index was written, and a newer index would end that doubt.
            stale[i] = isChanged || (valid[i] && folders[i].ModifiedSeconds >= indexWritten.Seconds);
        }

        // A folder with only untracked files in it is listed by its parent.
        for (int i = folders.Length - 1; i >= 0; i--)
        {
            if (stale[i])
            {
                valid[i] = checkOnly[i] = false;
                stale[folders[i].Parent] = true;
            }
        }
    }

    public void WriteTo(Stream destination)
    {
        destination.Write(header.Span);
        if (folders.Length == 0)
        {
            return;
        }

        for (int i = 0; i < folders.Length; i++)
        {
            ref readonly var folder = ref folders[i];
            destination.WriteVarint(valid[i] ? folder.UntrackedCount : 0);
            destination.WriteVarint(folder.ChildCount);
            destination.Write(folder.Name.Span);
            destination.WriteByte(0);
            destination.Write(valid[i] ? folder.UntrackedNames.Span : []);
        }

        Ewah.Write(destination, valid);
        Ewah.Write(destination, checkOnly);
        Ewah.Write(destination, hasIgnoreFile);
        for (int i = 0; i < folders.Length; i++)
        {
            destination.Write(valid[i] ? folders[i].Stat.Span : []);
        }

        destination.Write(ignoreFileIds.Span);
    }

    private static bool TryParseFolder(ref ExtensionParser parser, ref Folder folder)
    {
        if (!parser.TryVarint(out folder.UntrackedCount)
            || !parser.TryVarint(out folder.ChildCount)
            || !parser.TryText('\0', out folder.Name))
        {
            return false;
        }

        var start = parser;
        for (int n = 0; n < folder.UntrackedCount; n++)
        {
            if (!parser.TryText('\0', out _))
            {
                return false;
            }
        }

        folder.UntrackedNames = parser.TakenSince(start);
        return true;
    }

    private bool TryParseFolders(ref ExtensionParser parser)
    {
        // Holds a folder once for each of its children that is still to come. The root counts as its own parent.
        List<int> parents = [0];
        for (int i = 0; i < folders.Length; i++)
        {
            if (parents.Count == 0
                || !TryParseFolder(ref parser, ref folders[i])
                || folders[i].ChildCount > folders.Length - i - parents.Count)
            {
                return false;
            }

            folders[i].Parent = parents[^1];
            parents.RemoveAt(parents.Count - 1);
            for (int child = 0; child < folders[i].ChildCount; child++)
            {
                parents.Add(i);
            }
        }

        return true;
    }

    private bool TryParseStates(ExtensionParser parser)
    {
        if (!Ewah.TryRead(ref parser, folders.Length, out valid)
            || !Ewah.TryRead(ref parser, folders.Length, out checkOnly)
            || !Ewah.TryRead(ref parser, folders.Length, out hasIgnoreFile))
        {
            return false;
        }

        long idsLength = 0;
        for (int i = 0; i < folders.Length; i++)
        {
            var start = parser;
            if (valid[i] && !parser.TryBytes(StatLength, out _))
            {
                return false;
            }

            folders[i].Stat = parser.TakenSince(start);
            idsLength += hasIgnoreFile[i] ? parser.IdLength : 0;
        }

        // One NUL ends the extension.
        var ids = parser;
        bool isWhole = parser.TryBytes(idsLength + 1, out _) && parser.Rest.IsEmpty;
        ignoreFileIds = parser.TakenSince(ids);
        return isWhole;
    }

    private struct Folder
    {
        public GitPath Name;
        public int Parent;
        public int ChildCount;
        public int UntrackedCount;
        public ReadOnlyMemory<byte> UntrackedNames;
        public ReadOnlyMemory<byte> Stat;

        public readonly uint ModifiedSeconds => ReadUInt32BigEndian(Stat.Span[ModifiedOffset..]);
    }
}
