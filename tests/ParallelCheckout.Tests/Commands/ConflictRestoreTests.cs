using ParallelCheckout.Tests.History;

namespace ParallelCheckout.Tests.Commands;

public sealed class ConflictRestoreTests
{
    /// <summary>A stopped merge with a conflict of each kind. Only "gone" lacks a side.</summary>
    private static readonly Lazy<TestRepo> Stopped = new(() =>
    {
        var repo = TestRepo.Create()
            .Commit("main", [.. Side("base")[1..], ("gone", "base\n")]).Setup("branch", "topic", "main")
            .Commit("main", [.. Side("ours"), ("gone", "ours\n")]).Commit("topic", Side("theirs")).Checkout("main");
        repo.Git("merge", "topic").AssertExit(1);
        return repo;
    });

    [Theory]
    [InlineData("write d/text half; checkout -m d")]
    [InlineData("write d/plain mine; checkout --conflict=diff3 -- d")]
    [InlineData("git add -A; restore --conflict=zdiff3 d/text d/added")]
    [InlineData("git rm -qf d/text; restore --merge d/text; git add d/text; checkout -m d/te*")]
    [InlineData("write .gitattributes text conflict-marker-size=9 eol=crlf; restore -m d")]
    [InlineData("write .gitattributes text merge=union; restore -m d")]
    [InlineData("write d/text half; restore -m .")]
    [InlineData("git add -A; checkout -m gone d")]
    [InlineData("checkout --no-merge --conflict=diff3 d; git add -A; restore --merge --no-merge d")]
    [InlineData("restore -m nothing; restore -m --staged d; restore -m --ours d; checkout -m HEAD d; checkout -mf d")]
    public void Conflicts_come_back_as_in_git(string steps)
    {
        Needs.GitVersion(2, 45);
        using var twins = TwinRepos.CopyOf(Stopped.Value);

        twins.Play(steps);

        Assert.Equal(
            twins.Reference.GitText("ls-files", "--resolve-undo"), twins.Subject.GitText("ls-files", "--resolve-undo"));
    }

    private static TestFile[] Side(string word) =>
    [
        ("d/added", $"same\n{word}\n"), ("d/binary", $"\0{word}"), ("d/plain", "plain\n"),
        ("d/text", $"1\n{word}\n3\n3\n3\n3\n3\n{word}\n{(word == "base" ? "" : "both\n")}"),
    ];
}
