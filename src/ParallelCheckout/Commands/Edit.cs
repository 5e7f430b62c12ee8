using System.Text;
using ParallelCheckout.Checkout;
using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.Conversion;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;
using ParallelCheckout.Planning;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands;

/// <summary>
/// <c>edit</c>: opens a skipped file in git's editor, and stages the result. The text stays in the git directory until
/// it is staged, and the next edit of the same content goes on with it. No lock is held while the editor is open.
/// </summary>
internal sealed class Edit
{
    /// <summary>The time of a text that no editor has written yet.</summary>
    private static readonly DateTime Unsaved = new(2000, 1, 1, 0, 0, 0, DateTimeKind.Utc);

    private readonly Invocation invocation;
    private readonly IRepository repository;
    private readonly GitPath path;

    /// <summary>The path's one entry, or the stages of its conflict.</summary>
    private readonly IndexEntry[] stages;
    private readonly string file;

    private Edit(Workspace workspace, string given)
    {
        (invocation, repository) = (workspace.Invocation, workspace.Repository);
        Recovery.ThrowIfUnfinished(repository);
        var index = workspace.ReadIndex();
        if (!invocation.DryRun && SkipUpkeep.IsDue(workspace, () => index))
        {
            SkipUpkeep.Run(workspace);
            index = workspace.ReadIndex();
        }

        // Windows' own idea of a full path would change the very names that this is for.
        string typed = HostPaths.Slashed(given);
        var (start, name) = HostPaths.Below(workspace.WorkTree.Root, typed) is { } inside
            ? (default, inside)
            : (repository.Layout.Prefix, typed);
        path = new GitPath(PathspecParser.Resolve(start, name, given).Text);
        if (typed != given && index.Find(path) < 0 && !Path.IsPathRooted(given))
        {
            // A backslash may be the very reason that it is skipped.
            path = new GitPath(PathspecParser.Resolve(repository.Layout.Prefix, given, given).Text);
        }

        stages = StagesIn(index);
        if (stages.Length == 0 || !SkipList.Read(repository.Layout.GitDirectory).Contains(path))
        {
            throw CheckoutException.Refused(stages.Length == 0
                ? $"'{path}' is not in the index. Give the exact path; 'pcheckout doctor' lists the skipped ones."
                : $"'{path}' is not skipped, so open the file itself.");
        }

        if (!Ours.Mode.IsFile())
        {
            throw CheckoutException.Refused($"'{path}' is a link or a submodule, and has no text to edit.");
        }

        byte[] identity = [.. path.Span, .. stages.SelectMany(entry => entry.Id.Bytes.ToArray())];
        string folder = repository.Format.Hash(ObjectType.Blob, identity).ToString()[..8];
        file = Path.Join(FolderOf(repository), folder, WindowsNames.ForCopy(path));
    }

    /// <summary>The entry whose mode and line endings the result gets.</summary>
    private IndexEntry Ours => stages.FirstOrDefault(entry => entry.Stage != 1, stages[0]);

    private bool IsConflict => stages[0].Stage > 0;

    public static CheckoutReport Run(Invocation invocation, string given)
    {
        Edit edit;
        using (var workspace = Workspace.Open(invocation))
        {
            edit = new Edit(workspace, given);
            if (invocation.DryRun)
            {
                return new CheckoutReport();
            }

            edit.WriteText(workspace);
        }

        try
        {
            edit.RunEditor();
            return edit.Stage();
        }
        catch (CheckoutException failure)
        {
            throw new CheckoutException(
                failure.Kind, $"{failure.Message}\nNothing was staged. Your text is kept in '{edit.file}'.", failure);
        }
    }

    /// <summary>The texts that an editor has saved and that have not been staged.</summary>
    public static IEnumerable<string> UnstagedTexts(IRepository repository) =>
        OwnFiles.Below(FolderOf(repository)).Where(text => File.GetLastWriteTimeUtc(text) != Unsaved);

    private static string FolderOf(IRepository repository) => Path.Join(Transaction.StateFolder(repository), "edit");

    private static bool HasMarkers(byte[] text) => Encoding.Latin1.GetString(text).Split('\n').Any(line =>
        line.StartsWith("<<<<<<< ", StringComparison.Ordinal) || line.StartsWith(">>>>>>> ", StringComparison.Ordinal));

    private IndexEntry[] StagesIn(GitIndex index) => [.. index.Entries.StagesAt(index.Find(path))];

    private Converter NewConverter(Workspace workspace, GitIndex index)
    {
        var survey = Survey.Take(TargetFolder.WorkTreeOf(workspace), [path]);
        var attributes = AttributeFiles.ForWriting(
            survey, survey.Tree.Folders, index.Entries, AttributeSource.WorkTreeFirst, _ => null);
        return new Converter(repository, attributes, invocation.Feedback, invocation.Cancellation);
    }

    private void WriteText(Workspace workspace)
    {
        if (File.Exists(file) && File.GetLastWriteTimeUtc(file) != Unsaved)
        {
            invocation.Feedback.Note($"Going on with the text in '{file}'.");
            return;
        }

        repository.Config.Writing.CreateFolder(Path.GetDirectoryName(file)!);
        var id = Merged(workspace) ?? Ours.Id;
        using var converter = NewConverter(workspace, workspace.ReadIndex());
        converter.Prepare([(path, id)], workspace.Objects, workspace.Pool);
        repository.Config.Writing.Write($"{file}~", file, Flushed.None, stream => BlobVisitor.One(
            workspace.Objects, id, blob => converter.Write(path, id, blob, stream), invocation.Cancellation));
        File.SetLastWriteTimeUtc($"{file}~", Unsaved);
        OwnFiles.Replace($"{file}~", file);
    }

    /// <summary>Both sides with markers; null unless there are two, and they are text.</summary>
    private ObjectId? Merged(Workspace workspace)
    {
        if (stages is not [.., { Stage: 2 }, { Stage: 3 } theirs] || !theirs.Mode.IsFile())
        {
            return null;
        }

        string[] sides = [$"{file}~2", $"{file}~1", $"{file}~3"];
        foreach (string side in sides)
        {
            var entry = Array.Find(stages, entry => entry.Stage == side[^1] - '0');
            File.WriteAllBytes(side, entry.Mode.IsFile() ? workspace.Reader.Read(entry.Id, ObjectType.Blob) : []);
        }

        // The exit code counts the conflicts, up to 127.
        var merge = repository.Git(["merge-file", "-L", "ours", "-L", "base", "-L", "theirs", .. sides]);
        ObjectId? merged = ChildProcess.Run(merge).ExitCode is >= 0 and <= 127
            ? new ObjectWriter(workspace.Objects).Write(ObjectType.Blob, File.ReadAllBytes(sides[0]))
            : null;
        Array.ForEach(sides, side => OwnFiles.Delete(side));
        return merged;
    }

    private void RunEditor()
    {
        string editor = ChildProcess.Run(repository.Git("var", "GIT_EDITOR")).OrThrow("find git's editor").Output;
        using var process = ChildProcess.Start(repository.Shell(editor.TrimEnd('\n'), HostPaths.Slashed(file)));
        process.WaitForExit();
        if (process.ExitCode != 0 || !File.Exists(file))
        {
            throw CheckoutException.Refused($"there was a problem with the editor '{editor.TrimEnd('\n')}'.");
        }

        // The text of a deleted or binary file has no markers, so only saving it says that it is meant.
        if (IsConflict && File.GetLastWriteTimeUtc(file) == Unsaved)
        {
            throw CheckoutException.Refused($"'{path}' was not saved, so its conflict stays.");
        }
    }

    private CheckoutReport Stage()
    {
        using var workspace = Workspace.Open(invocation);
        using var operation = Operation.Begin(workspace, $"edit {path}");
        if (!StagesIn(operation.Index).Select(now => now.Item()).SequenceEqual(stages.Select(old => old.Item())))
        {
            throw CheckoutException.Refused($"'{path}' has changed in the index while the editor was open.");
        }

        using var converter = NewConverter(workspace, operation.Index);
        ObjectId id;
        using (var text = File.OpenRead(file))
        {
            id = converter.HashAsBlob(path, text, Ours.Id, workspace.Reader, new ObjectWriter(workspace.Objects));
        }

        if (IsConflict && HasMarkers(workspace.Reader.Read(id, ObjectType.Blob)))
        {
            throw CheckoutException.Refused($"'{path}' still has conflict markers. Edit it again to go on.");
        }

        if (!IsConflict && id == Ours.Id)
        {
            // The text stays, as an editor that does not wait may still have it open.
            invocation.Feedback.Note($"'{path}' is unchanged.");
            return new CheckoutReport();
        }

        var report = operation.Run(new Edits([new(path, new TreeItem(Ours.Mode, id))], LocalChanges.Protect), []);
        invocation.Feedback.Note(IsConflict ? $"Resolved '{path}'." : $"Staged '{path}'.");
        try
        {
            Directory.Delete(Path.GetDirectoryName(file)!, recursive: true);
        }
        catch (Exception held) when (held is IOException or UnauthorizedAccessException)
        {
            invocation.Feedback.Warn($"'{file}' is still in use. It is staged, so you can delete it.");
        }

        return report;
    }
}
