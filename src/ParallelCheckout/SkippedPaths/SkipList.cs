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
        string[] lines = (TextFiles.Read(file) ?? Header).ReplaceLineEndings("\n").TrimEnd('\n').Split('\n');
        return lines is [Header or FirstHeader, .. var rest]
            ? Of(rest.Select((line, i) => ParseLine(line) ?? throw Unreadable(file, $"line {i + 2} is damaged")))
            : throw Unreadable(file, "it is damaged, or comes from a later pcheckout");
    }

    /// <summary>The last line of a path counts. Earlier guards released one by adding a line.</summary>
    public static PathMap<Skip> Of(IEnumerable<Skip> lines)
    {
        PathMap<Skip> list = new();
        foreach (var line in lines)
        {
            list.Set(line.Path, line);
        }

        return list;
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
            string state = skip.State.ToString().ToLowerInvariant();
            text.AppendJoin('\t', state, skip.Fault.Code(), Quote(skip.Path), Quote(skip.Holder));
            if (skip.Staged is var (item, inHead))
            {
                text.AppendJoin('\t', "", Convert.ToString((int)item.Mode, 8), item.Id, inHead.IsNone ? "" : inHead);
            }

            text.Append('\n');
        }

        // A hook writes it too, and holds no lock.
        policy.Replace($"{file}.{Environment.ProcessId}", file, Flushed.Index, Encoding.UTF8.GetBytes($"{text}"));
    }

    private static Skip? ParseLine(string line) =>
        line.Split('\t') is [var word, var code, var quotedPath, var quotedHolder, .. var staged]
        && Enum.TryParse(word, ignoreCase: true, out SkipState state) && word.All(char.IsAsciiLetterLower)
        && Enum.TryParse(code.Replace("-", ""), ignoreCase: true, out NameFault fault)
        && fault != NameFault.None && Enum.IsDefined(fault) && fault.Code() == code
        && (staged is [] || ParseStaged(staged) is not null)
        && Unquote(quotedPath) is { IsRoot: false } path
        && Unquote(quotedHolder) is { } holder
            ? new Skip(path, fault, holder, state) { Staged = ParseStaged(staged) }
            : null;

    private static StagedChange? ParseStaged(string[] fields) =>
        fields is ["100644" or "100755" or "120000" or "160000", var hex, var inHead]
        && ObjectId.TryParse(hex, out var id)
        && (ObjectId.TryParse(inHead, out var old) || inHead == "")
            ? new StagedChange(new TreeItem((EntryMode)Convert.ToInt32(fields[0], 8), id), old)
            : null;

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
