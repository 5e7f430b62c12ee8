namespace ParallelCheckout.Tests.Stashing;

/// <summary>Files whose stat data and stored content disagree about whether they have changed.</summary>
public sealed class ChangedFormTests
{
    private const string Lines = Project.Lines;

    private static readonly string CrlfLines = Lines.ReplaceLineEndings("\r\n");

    public static TheoryData<string> Commands =>
    [
        "stash; switch topic; stash pop",
        "stash push --keep-index",
        "switch -m topic",
        "merge --autostash topic",
        "rebase --autostash topic",
        "rebase topic",
    ];

    [Theory]
    [MemberData(nameof(Commands))]
    public void A_file_that_looks_modified_and_stores_the_same_is_stashed(string commands)
    {
        using var twins = Project.Twins().Both(repo => repo
            .Write("top", "older").Setup("stash")
            .Config("core.autocrlf", "true").Delete("top").Delete("src").Setup("checkout", ".")
            .Write("top", Lines).Write("src/gone", "gone\n"));

        Array.ForEach(commands.Split("; "), command => twins.Run(SnapshotParts.Checkout, command.Split(' ')));

        Assert.Equal(twins.Reference.GitText("stash", "list"), twins.Subject.GitText("stash", "list"));
        Assert.Equal(twins.Reference.GitText("status", "-s"), twins.Subject.GitText("status", "-s"));
    }

    [Theory]
    [InlineData("stash")]
    [InlineData("switch -m topic")]
    [InlineData("merge --autostash topic")]
    public void A_file_that_looks_clean_and_would_store_otherwise_is_not(string command)
    {
        using var twins = Project.Twins().Both(repo =>
        {
            repo.Write("src/gone", CrlfLines).Write("top", $"{Lines}mine\n");
            File.SetLastWriteTimeUtc(repo.PathOf("src/gone"), DateTime.UtcNow.AddHours(-1));
            repo.Setup("commit", "-qm", "CRLF", "src/gone").Write(".git/info/attributes", "gone text\n");
        });

        twins.Run(command.Split(' ')).AssertSuccess();
    }

    [Theory]
    [InlineData("normal", "crlf")]
    [InlineData("crlf", "normal")]
    public void A_merging_switch_renormalizes_by_the_attributes_on_disk(string local, string target)
    {
        Needs.GitVersion(2, 56);
        using var twins = TwinRepos.Create(repo => repo
            .Commit("main", ("file", "first\r\n"))
            .Commit("crlf", ("file", "first\r\nsame\r\n"))
            .Commit("normal", ("file", "first\nsame\n"), (".gitattributes", "* text=auto\n"))
            .Checkout("main").Config("merge.renormalize", "true").Setup("restore", "--source", local, "."));

        twins.Run("checkout", "-m", target).AssertSuccess();
    }
}
