using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout;

/// <summary>
/// A power cut can leave a rewritten file with its new time and its old bytes, which git would take for clean.
/// </summary>
internal static class RestartCheck
{
    /// <summary>Moves such files to a safe place, and returns the edits that write them again.</summary>
    public static PathEdit[] SetAsideWrongFiles(Workspace workspace, GitIndex index, DateTimeOffset since)
    {
        long firstSecond = since.ToUnixTimeSeconds();
        var recent = Array.FindAll(
            index.Entries,
            entry => entry is { Stage: 0, IsSkipped: false }
                && entry.Mode.IsFile()
                && entry.Stat.Modified.Seconds >= firstSecond);
        var target = TargetFolder.WorkTreeOf(workspace);
        var survey = Survey.Take(target, Array.ConvertAll(recent, entry => entry.Path));
        using var changes = ChangeDetector.For(survey, index);
        bool[] isWrong = new bool[recent.Length];
        survey.ForEach(
            item => changes.LookAt(recent[item], survey[item]) == Look.Clean,
            target.NewReader,
            (reader, item) => isWrong[item] = IsWrong(changes, reader, recent[item], survey[item]));

        int[] wrong = survey.Tree.Where(item => isWrong[item]);
        if (wrong.Length > 0)
        {
            workspace.Invocation.Feedback.Warn(
                "the system stopped before these files had reached the disk, so they are written again.");
            List<Obstacle> files = [.. wrong.Select(item => new Obstacle(recent[item].Path, survey[item]))];
            SavedFiles.Keep(workspace, files, new CheckoutReport());
            target.ForEach(files, (tree, file) => tree.Remove(file.Path));
        }

        return Array.ConvertAll(wrong, item => new PathEdit(recent[item].Path, recent[item].Item()));
    }

    private static bool IsWrong(
        ChangeDetector changes, FileReader reader, in IndexEntry entry, in FileStatus status)
    {
        try
        {
            return !changes.Holds(reader, entry.Path, status, entry.Item());
        }
        catch (Exception unreadable) when (unreadable is CheckoutException or IOException)
        {
            // A broken filter or a locked file must not stop every command from now on.
            return false;
        }
    }
}
