using System.Text;
using ParallelCheckout.Commands;
using ParallelCheckout.Objects;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Tests.Commands;

/// <summary>What scripts and IDEs read of a command's output is git's.</summary>
public sealed class SwitchReportTests(Branches branches) : IClassFixture<Branches>
{
    private const string Follow = "branch -u origin/topic";

    [Theory]
    [InlineData("", "switch topic")]
    [InlineData("", "switch main")]
    [InlineData("", "switch -c new")]
    [InlineData("", "switch -C topic")]
    [InlineData("", "switch -C main topic")]
    [InlineData("", "switch remote")]
    [InlineData("", "checkout v2")]
    [InlineData("config core.abbrev 9; switch -d topic", "switch -d v1")]
    [InlineData("config core.abbrev no", "reset --hard topic")]
    [InlineData(Branches.Unborn, "switch -c other")]
    [InlineData(
        "write same mine; delete d/same; write é new; add é; write ghost x; add ghost; delete ghost", "switch topic")]
    [InlineData(
        "write same mine; add same; write same same; rm --cached d/same; write later x; add -N later", "checkout")]
    [InlineData("write same mine", "switch -f topic")]
    [InlineData("write same mine", "switch -q topic")]
    [InlineData("write a mine; delete gone", "checkout a gone")]
    [InlineData("write a mine", "checkout -- a")]
    [InlineData(Follow, "checkout")]
    [InlineData($"{Follow} topic", "switch topic")]
    [InlineData($"{Follow}; commit --allow-empty -m1; commit --allow-empty -m2", "switch main")]
    [InlineData("branch -u main topic", "switch topic")]
    [InlineData("config branch.topic.remote .; config branch.topic.merge main", "switch topic")]
    [InlineData($"{Follow}; branch -rd origin/topic", "switch main")]
    public void A_command_that_succeeds_prints_gits_lines(string steps, string command)
    {
        using var twins = branches.Twins(steps);
        string[] arguments =
            ["-c", "advice.statusHints=false", "-c", "advice.detachedHead=false", .. command.Split(' ')];
        var expected = twins.Reference.Git(arguments).AssertSuccess();

        var actual = twins.Subject.PCheckout(arguments).AssertSuccess();

        Assert.Equal((expected.Output, expected.Error), (actual.Output, actual.Error));
    }

    [Theory]
    [InlineData("", "two\nlines \r\n\nbody\n")]
    [InlineData("", "\n \n  indented\n")]
    [InlineData("", "")]
    [InlineData("encoding ISO8859-1\n", "d\u00e9j\u00e0 vu\n")]
    [InlineData("encoding windows-1251\n", "\u00e4\u00e0\n")]
    [InlineData("encoding unheard-of\n", "plain\n")]
    public void A_commit_is_named_by_the_subject_that_git_shows(string header, string message)
    {
        using var repo = branches.Copy("");
        const string Someone = "A <a@example.invalid> 1 +0000";
        string text = $"tree {repo.Id("HEAD^{tree}")}\nauthor {Someone}\ncommitter {Someone}\n{header}\n{message}";
        string commit = repo.RawObject("commit", Encoding.Latin1.GetBytes(text));

        var actual = repo.PCheckout("reset", "--hard", commit).AssertSuccess();

        Assert.Equal(repo.Git("reset", "--hard", commit).Output.TrimEnd(), actual.Output.TrimEnd());
    }

    [Theory]
    [InlineData("write a mine", "switch topic", "Your local changes to the following files would be overwritten")]
    [InlineData("write a mine", "switch topic", " by checkout:\n\ta\nPlease commit your changes or stash them")]
    [InlineData(
        "write new mine", "switch topic", "untracked working tree files would be overwritten by checkout:\n\tnew")]
    [InlineData(Branches.Conflict, "checkout topic", "you need to resolve your current index first")]
    [InlineData("", "checkout nowhere", "pathspec 'nowhere' did not match any file(s) known to git")]
    [InlineData("", "switch nowhere", "fatal: invalid reference: nowhere")]
    [InlineData("", "switch -c topic", "fatal: a branch named 'topic' already exists")]
    [InlineData("", "switch -c a..b", "'a..b' is not a valid branch name")]
    [InlineData("worktree add ../other topic", "switch topic", "'topic' is already used by worktree at")]
    [InlineData("write .git/index.lock x", "switch topic", "index.lock': File exists.")]
    [InlineData(
        "write d/x 3; commit -am3; merge topic", "sparse-checkout set other", "The following paths are unmerged")]
    [InlineData("write d/x 3", "sparse-checkout set other", "The following paths are not up to date")]
    [InlineData("tag topic v1", "switch topic", "warning: refname 'topic' is ambiguous.")]
    [InlineData(
        "switch -d; commit --allow-empty -m1; commit --allow-empty -m2",
        "switch main",
        "you are leaving 2 commits behind")]
    public void A_refusal_or_warning_has_the_phrase_that_git_uses(string steps, string command, string phrase)
    {
        Needs.GitVersionFor(phrase, "already used by", 2, 43);
        using var twins = branches.Twins(steps);

        var expected = twins.Reference.Git(command.Split(' '));

        Assert.Contains(phrase, expected.Error, StringComparison.Ordinal);
        twins.Subject.PCheckout(command.Split(' ')).AssertExit(expected.ExitCode, phrase);
    }

    [Fact]
    public void A_short_id_grows_until_no_packed_or_loose_object_starts_the_same()
    {
        using var repo = TestRepo.Create().Config("core.abbrev", "4")
            .Commit("main", Enumerable.Range(0, 1200).Select(i => (TestFile)($"f{i}", $"{i}")));
        string[] packed = repo.GitText("ls-tree", "--object-only", "main").Split('\n');
        string[] ids = [.. packed, .. Enumerable.Range(1200, 30).Select(i => repo.Blob($"{i}"))];
        using var workspace = Workspace.Open(new Invocation { Directory = repo.Root });
        string[] expected = repo.GitText("ls-tree", "--object-only", "--abbrev", "main").Split('\n');

        var actual = ids.Select(id => Revisions.Abbreviate(workspace, ObjectId.Parse(id)));

        Assert.Contains(expected, id => id.Length > 4);
        Assert.Equal([.. expected, .. ids[1200..].Select(id => repo.GitText("rev-parse", "--short", id))], actual);
    }
}
