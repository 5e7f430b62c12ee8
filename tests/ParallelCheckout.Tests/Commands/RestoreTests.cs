namespace ParallelCheckout.Tests.Commands;

public sealed class RestoreTests(Branches branches) : IClassFixture<Branches>
{
    private const string Edits =
        "write a staged; add a; write a edited; write d/x edited; delete same; write extra mine; add extra";
    private const string DeletedByUs = "rm a; commit -mRemove; merge topic";

    [Theory]
    [InlineData(Edits, "checkout a", 0)]
    [InlineData(Edits, "checkout -- .", 0)]
    [InlineData(Edits, "checkout HEAD a same", 0)]
    [InlineData(Edits, "checkout topic -- .", 0)]
    [InlineData(Edits, "checkout topic^{tree} -- d/* :!d/same", 0)]
    [InlineData(Edits, "checkout --no-overlay topic -- .", 0)]
    [InlineData(Edits, "checkout topic -- swap/inner", 0)]
    [InlineData(Edits, "checkout topic -- a gone", 1)]
    [InlineData(Edits, "checkout -- a nothing", 1)]
    [InlineData(Edits, "checkout --detach -- a", 128)]
    [InlineData("write topic mine", "checkout topic a", 128)]
    [InlineData("checkout topic; write swap/extra mine", "checkout main -- swap", 0)]
    [InlineData("update-index --skip-worktree a; write a mine", "checkout -- .", 0)]
    [InlineData("update-index --skip-worktree a; write a mine", "checkout -- a", 1)]
    [InlineData("update-index --assume-unchanged a; write a mine", "checkout -- a", 0)]
    public void Checkout_with_paths_does_what_git_does(string steps, string command, int exitCode) =>
        branches.Compare(steps, command, exitCode);

    [Theory]
    [InlineData("topic:../")]
    [InlineData("topic:./..")]
    [InlineData("topic^{tree}:../d/../")]
    public void A_path_in_a_revision_may_count_from_the_current_folder(string source) =>
        branches.Compare("", $"restore -s {source} x", 0, "d");

    [Fact]
    public void A_mistyped_branch_is_not_reported_as_a_path_alone()
    {
        using var repo = branches.Copy();

        repo.PCheckout("checkout", "topc").AssertExit(1, "branch", "'topc'");
    }

    [Theory]
    [InlineData(Edits, "restore .", 0)]
    [InlineData(Edits, "restore --staged .", 0)]
    [InlineData(Edits, "restore -SW .", 0)]
    [InlineData(Edits, "restore --source=topic .", 0)]
    [InlineData(Edits, "restore -s topic -S .", 0)]
    [InlineData(Edits, "restore -s topic -S -W .", 0)]
    [InlineData(Edits, "restore -s topic --overlay -SW .", 0)]
    [InlineData(Edits, "restore -s topic gone", 0)]
    [InlineData(Edits, "restore :(icase)D/X", 0)]
    [InlineData(Edits, "restore nothing", 1)]
    [InlineData(Edits, "restore -s nothing a", 128)]
    [InlineData(Edits, "restore", 128)]
    [InlineData($"{Edits}; write ../list d/x", "restore --pathspec-from-file=../list", 0)]
    [InlineData($"{Edits}; write ../list \"d/\\170\"\r", "checkout HEAD --pathspec-from-file ../list", 0)]
    [InlineData($"{Edits}; write ../list d/x", "restore --pathspec-from-file=../list a", 128)]
    [InlineData("write extra mine; add -N extra", "restore -S extra", 0)]
    [InlineData(Branches.Unborn, "restore -S .", 128)]
    [InlineData(Branches.Unborn, "restore -s topic -SW .", 0)]
    public void Restore_does_what_git_does(string steps, string command, int exitCode) =>
        branches.Compare(steps, command, exitCode);

    [Theory]
    [InlineData(Branches.Conflict, "checkout a", 1)]
    [InlineData(Branches.Conflict, "checkout -f -- a new", 0)]
    [InlineData(Branches.Conflict, "checkout --ours a", 0)]
    [InlineData(Branches.Conflict, "checkout HEAD a", 0)]
    [InlineData(Branches.Conflict, "checkout --ours", 128)]
    [InlineData(Branches.Conflict, "restore --theirs .", 0)]
    [InlineData(Branches.Conflict, "restore --ignore-unmerged .", 0)]
    [InlineData(Branches.Conflict, "restore -S a", 0)]
    [InlineData(Branches.Conflict, "restore -s v1 a", 0)]
    [InlineData(Branches.Conflict, "restore --ours -S a", 128)]
    [InlineData(DeletedByUs, "checkout --ours a", 1)]
    [InlineData(DeletedByUs, "restore --ours a", 0)]
    public void Unmerged_paths_are_handled_as_git_does(string steps, string command, int exitCode) =>
        branches.Compare(steps, command, exitCode);

    [Theory]
    [InlineData("restore .")]
    [InlineData("checkout x")]
    [InlineData("checkout topic -- ../a :/new")]
    public void Paths_are_relative_to_the_current_folder(string command) => branches.Compare(Edits, command, 0, "d");

    [Fact]
    public void A_resolved_conflict_can_be_brought_back_by_git()
    {
        using var twins = branches.Twins(Branches.Conflict);

        twins.Run("checkout", "HEAD", "--", "a");

        Assert.NotEqual("", twins.Reference.GitText("ls-files", "--resolve-undo"));
        Assert.Equal(
            twins.Reference.GitText("ls-files", "--resolve-undo"), twins.Subject.GitText("ls-files", "--resolve-undo"));
    }

    [Fact]
    public void Paths_can_come_from_standard_input_with_NUL_between_them()
    {
        using var repo = branches.Copy("delete a; delete same; delete gone");

        repo.PCheckout(
            session => session with
            {
                Terminal = session.Terminal with { OpenInput = () => new MemoryStream("a\0same\0"u8.ToArray()) }
            },
            "restore", "--pathspec-from-file=-", "--pathspec-file-nul").AssertSuccess();

        Assert.Equal(" D gone", repo.GitText("status", "--porcelain"));
    }
}
