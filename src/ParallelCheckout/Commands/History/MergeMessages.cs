using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Commands.History;

/// <summary>The messages that git proposes for a merge.</summary>
internal static class MergeMessages
{
    /// <summary>"Merge branch 'topic'" or the user's own words, with a list of commits if one is wanted.</summary>
    /// <returns>The text without its final line break.</returns>
    public static string OfMerge(IRepository repository, MergeRequest request, MergeTarget target, MessageRules rules)
    {
        string? setting = repository.Config.Get("merge.log") ?? repository.Config.Get("merge.summary");
        bool listsCommits = request.LogLength is { } length ? length > 0 : GitConfig.ParseBool(setting ?? "") != false;
        if (request.Message is not null && !listsCommits)
        {
            return request.Message;
        }

        string?[] options =
        [
            request.LogLength is null ? null : $"--log={request.LogLength}",
            request.IntoName is null ? null : $"--into-name={request.IntoName}",
            request.Message is null ? null : $"--message={request.Message}",
        ];
        var git = repository.Git(["fmt-merge-msg", .. options.OfType<string>()]);
        string text = ChildProcess.Run(git, $"{target.Id}\t\t{target.Source}\n").OrThrow("describe the merge").Output;

        // These remarks are for an editor, and nothing else would drop them.
        string[] credits = listsCommits && request.Options.Edit != true ? ["By", "Via"] : [];
        var lines = text.Split('\n').SkipLast(1).Where(line =>
            !credits.Any(word => line.StartsWith($"{rules.Comment} {word} ", StringComparison.Ordinal)));
        return string.Join('\n', lines);
    }

    public static string OfSquash(IRepository repository, ObjectId head, ObjectId merged)
    {
        var git = repository.Git(
            "rev-list", "--pretty=medium", "--no-expand-tabs", merged.ToString(), $"^{head}", "--");
        string log = ChildProcess.Run(git).OrThrow("list the merged commits").Output;
        return $"Squashed commit of the following:\n\n{log[..^1]}";
    }
}
