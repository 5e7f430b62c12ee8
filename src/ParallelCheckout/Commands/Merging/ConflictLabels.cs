using System.Text;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Merging;

/// <summary>
/// merge-tree calls each side by the revision that it was given, and a label such as "parent of 1a2b3c4 (Fix)" is no
/// revision. So it is given a word that no file holds, and the label then takes that word's place: in conflict
/// markers, in names such as <c>file~HEAD</c>, and in messages.
/// </summary>
internal sealed class ConflictLabels(Workspace workspace, MergeSide? ancestor, MergeSide ours, MergeSide theirs)
{
    private readonly MergeSide[] sides = ancestor is { } given ? [given, ours, theirs] : [ours, theirs];
    private readonly ObjectWriter writer = new(workspace.Objects);
    private readonly Dictionary<ObjectId, TreeFiles> files = [];

    public string[] SideWords => [Word(ours), Word(theirs)];

    public static string Word(MergeSide side) => $"{side.Id}^{{object}}";

    /// <summary>A merge driver's command, changed so that %S, %X and %Y give it the labels and not the words.</summary>
    public string InDriver(string command)
    {
        string[] parts = command.Split("%%");
        string start = "";
        foreach (var (side, letter) in sides.Zip("SXY"[^sides.Length..]))
        {
            // A label is followed by a path where a file was renamed.
            string name = $"PCHECKOUT_{letter}", word = Programs.ShellWord(Word(side));
            string label = Programs.ShellWord(side.Label).Replace("%", "%%", StringComparison.Ordinal);
            start += $"export {name}=%{letter}; case ${name} in {word}*) {name}={label}${{{name}#{word}}};; esac; ";
            parts =
                Array.ConvertAll(parts, part => part.Replace($"%{letter}", $"\"${name}\"", StringComparison.Ordinal));
        }

        return start + string.Join("%%", parts);
    }

    public MergeResult Apply(MergeResult merged)
    {
        List<IndexEntry> stages = [];
        List<TreeChange> changes = [];
        List<(GitPath From, GitPath To)> moves = [];
        foreach (var conflict in merged.Stages.GroupBy(entry => entry.Path))
        {
            var (oldPath, path) = (conflict.Key, Rename(merged.Tree, conflict.Key));
            stages.AddRange(conflict.Select(entry => entry with
            {
                Path = path,
                Id = entry.Stage == 1 ? entry.Id : Relabel(oldPath, new TreeItem(entry.Mode, entry.Id)).Id,
            }));

            var oldFile = Find(merged.Tree, oldPath);
            var file = Relabel(oldPath, oldFile);
            if (path != oldPath)
            {
                changes.Add(new TreeChange { Path = oldPath });
                moves.Add((oldPath, path));
            }

            if (path != oldPath || file != oldFile)
            {
                changes.Add(new TreeChange { Path = path, New = file });
            }
        }

        return merged with
        {
            Tree = workspace.EditTree(merged.Tree, [.. changes.OrderBy(change => change.Path)]),
            Theirs = theirs.Id,
            Stages = [.. stages.OrderBy(entry => entry.Path)],
            Messages = Array.ConvertAll(merged.Messages, message => Reword(message, moves)),
        };
    }

    /// <summary>Reads each folder once, however many of its files have conflicts.</summary>
    private TreeItem Find(ObjectId side, GitPath path) =>
        (files.TryGetValue(side, out var known) ? known : files[side] = new TreeFiles(workspace.Reader, side))[path];

    private string Reword(string message, List<(GitPath From, GitPath To)> moves)
    {
        foreach (var (from, to) in moves)
        {
            message = message.Replace(from.ToText(), to.ToText(), StringComparison.Ordinal);
        }

        // A message can also name a file that made way and was then found to need no place.
        return sides.Aggregate(message, (text, side) => text
            .Replace($"~{Word(side)}", $"~{AsFileName(side.Label)}", StringComparison.Ordinal)
            .Replace(Word(side), side.Label, StringComparison.Ordinal));
    }

    private static string AsFileName(string label) => label.Replace('/', '_');

    /// <summary>A file that had to make way is named after its side, with a number if that name is taken.</summary>
    private GitPath Rename(ObjectId tree, GitPath path)
    {
        byte[] name = Substitute(path.Span, AsFileName);
        var free = new GitPath(name);
        for (int number = 0; free != path && IsTaken(free); number++)
        {
            free = new GitPath([.. name, .. Encoding.ASCII.GetBytes($"_{number}")]);
        }

        return free;

        bool IsTaken(GitPath wanted) => TreeLookup.Find(workspace.Reader, tree, wanted).Exists
            || Array.Exists(sides, side => TreeLookup.Find(workspace.Reader, side.Id, wanted).Exists);
    }

    private TreeItem Relabel(GitPath path, TreeItem item)
    {
        // What a side holds has no new markers, and may be a huge binary.
        if (!item.Mode.IsFile()
            || Find(ours.Id, path).Id == item.Id
            || Find(theirs.Id, path).Id == item.Id)
        {
            return item;
        }

        byte[] content = Substitute(workspace.Reader.Read(item.Id, ObjectType.Blob), label => label);
        return item with { Id = writer.Write(ObjectType.Blob, content) };
    }

    private byte[] Substitute(ReadOnlySpan<byte> bytes, Func<string, string> spell)
    {
        // In Latin-1 a character is a byte, so the rest of the text stays as it is, whatever its encoding.
        var text = new StringBuilder(Encoding.Latin1.GetString(bytes));
        foreach (var side in sides)
        {
            text.Replace(Word(side), Encoding.Latin1.GetString(Encoding.UTF8.GetBytes(spell(side.Label))));
        }

        return Encoding.Latin1.GetBytes(text.ToString());
    }
}
