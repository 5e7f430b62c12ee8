using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;

namespace ParallelCheckout.SkippedPaths;

/// <summary>
/// The file that tells pcheckout's skip-worktree marks from the user's and from sparse checkout's, one for each work
/// tree. It is text, for the guard's shell to read: a header, then state, reason, path and holder with tabs between,
/// the paths quoted as git prints them. For a staged change its octal mode, its id and HEAD's id follow, which version
/// 1 lacks. A line counts only while the index agrees, so one too many is harmless.
/// </summary>
internal static class SkipList
{
    public const string RelativePath = "pcheckout/skipped";

    private const string Header = "pcheckout skipped paths 2", FirstHeader = "pcheckout skipped paths 1";

    public static PathMap<Skip> Read(string gitDirectory)
    {
        string file = Path.Join(gitDirectory, RelativePath);
        return TextFiles.Read(file) is { } text
            ? Parse(text.ReplaceLineEndings("\n").TrimEnd('\n').Split('\n'), file)
            : new();
    }

    /// <summary>Replaces the file in one step.</summary>
    public static void Write(string gitDirectory, IReadOnlyCollection<Skip> skips, WritePolicy policy)
    {
        string file = Path.Join(gitDirectory, RelativePath);
        policy.CreateFolder(Path.GetDirectoryName(file)!);
        if (skips.Count == 0)
        {
            OwnFiles.Delete(file);
            return;
        }

        var text = new StringBuilder(Header).Append('\n');
        foreach (var skip in skips)
        {
            text.AppendJoin('\t', Word(skip.State), skip.Fault.Code(), Quote(skip.Path), Quote(skip.Holder));
            if (skip.Staged is var (item, inHead))
            {
                text.AppendJoin('\t', "", Convert.ToString((int)item.Mode, 8), item.Id, inHead.IsNone ? "" : inHead);
            }

            text.Append('\n');
        }

        // A hook writes it too, and holds no lock.
        string draft = $"{file}.{Environment.ProcessId}";
        policy.Write(draft, file, Flushed.Index, stream => stream.Write(Encoding.UTF8.GetBytes(text.ToString())));
        OwnFiles.Replace(draft, file);
    }

    private static PathMap<Skip> Parse(string[] lines, string file)
    {
        if (lines is not [Header or FirstHeader, ..])
        {
            throw Unreadable(file, "it is damaged, or comes from a later pcheckout");
        }

        PathMap<Skip> skips = new();
        for (int i = 1; i < lines.Length; i++)
        {
            // Earlier guards released a path by adding a line, so the last one counts.
            var skip = ParseLine(lines[i]) ?? throw Unreadable(file, $"line {i + 1} is damaged");
            skips.Set(skip.Path, skip);
        }

        return skips;
    }

    private static Skip? ParseLine(string line)
    {
        if (line.Split('\t') is not [var word, var code, var quotedPath, var quotedHolder, .. var staged]
            || (staged.Length > 0 && ParseStaged(staged) is null)
            || Unquote(quotedPath) is not { IsRoot: false } path
            || Unquote(quotedHolder) is not { } holder)
        {
            return null;
        }

        return Array.FindAll(Enum.GetValues<SkipState>(), state => Word(state) == word) is [var known]
            && Array.FindAll(Enum.GetValues<NameFault>()[1..], fault => fault.Code() == code) is [var reason]
                ? new Skip(path, reason, holder, known) { Staged = ParseStaged(staged) }
                : null;
    }

    private static StagedChange? ParseStaged(string[] fields) =>
        fields is ["100644" or "100755" or "120000" or "160000", var hex, var inHead]
        && ObjectId.TryParse(hex, out var id)
        && (ObjectId.TryParse(inHead, out var old) || inHead == "")
            ? new StagedChange(new TreeItem((EntryMode)Convert.ToInt32(fields[0], 8), id), old)
            : null;

    private static string Word(SkipState state) => state switch
    {
        SkipState.Absent => "absent",
        SkipState.Written => "written",
        SkipState.Outside => "outside",
        _ => "released",
    };

    private static string Quote(GitPath path) => Encoding.ASCII.GetString(CQuoting.Quote(path.Span));

    private static GitPath? Unquote(string field) =>
        !field.StartsWith('"') ? GitPath.From(field)
        : CQuoting.Unquote(GitPath.From(field).Span, out int used) is { } bytes && used == field.Length
            ? new GitPath(bytes)
        : null;

    private static CheckoutException Unreadable(string file, string why) => CheckoutException.Fatal(
        $"cannot read '{file}': {why}. "
        + "Use the pcheckout that wrote it, or delete it and run 'pcheckout doctor --fix'.");
}
