using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Commands.History;

/// <summary>Reads the commits that a stopped rebase, cherry-pick or revert has yet to work on.</summary>
internal static class TodoList
{
    /// <param name="verb">The one instruction that pcheckout follows here. A list with another one stays git's.</param>
    public static List<CommitInfo> Read(IRepository repository, string file, string verb)
    {
        var rules = new MessageRules(repository.Config, null);
        List<string> revisions = [];
        foreach (string line in (StateFiles.Read(repository, file) ?? "").Split('\n', StringSplitOptions.TrimEntries))
        {
            string[] words = line.Split(MessageRules.Blanks, 3, StringSplitOptions.RemoveEmptyEntries);
            if (words is [] or ["noop" or "drop" or "d", ..] || rules.IsComment(line))
            {
                continue;
            }

            bool isFollowed = words is [_, _, ..] && (words[0] == verb || (words[0], verb) is ("p", "pick"));
            revisions.Add(isFollowed ? words[1] : throw GitsOwn.Form($"The instruction '{words[0]}' in {file}"));
        }

        var commits = revisions.Count == 0 ? [] : CommitInfo.Named(repository, revisions);
        Picker.RequireIntact(commits);
        return commits.Count == revisions.Count ? commits : throw GitsOwn.Form($"A commit that stands twice in {file}");
    }
}
