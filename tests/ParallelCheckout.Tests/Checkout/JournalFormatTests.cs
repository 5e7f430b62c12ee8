using ParallelCheckout.Checkout.Journal;

namespace ParallelCheckout.Tests.Checkout;

/// <summary>
/// Each sample is what its format's first release left when it was killed in one of the scenarios below. Every later
/// release must settle it, so the samples never change.
/// </summary>
public sealed class JournalFormatTests
{
    private const string Journal = ".git/pcheckout/journal";
    private const string Secret = "s3cr3t";
    private const SnapshotParts Compared = SnapshotParts.Checkout | SnapshotParts.Refs;

    private static readonly Dictionary<string, string[]> Commands = new()
    {
        ["switch"] = ["-c", "core.autocrlf=true", "switch", "-c", "made", "--track", "topic"],
        ["reset"] = ["reset", "--hard", "topic"],
        ["sparse"] = ["sparse-checkout", "set", "kept"],
    };

    public static MatrixTheoryData<int, string, string> Samples => new([1, 2, 3], Commands.Keys, ["resume", "abort"]);

    [Theory]
    [MemberData(nameof(Samples))]
    public void A_released_journal_is_resumed_and_aborted(int version, string scenario, string how)
    {
        using var twins = new TwinRepos(Start(scenario), Start(scenario));
        Plant(twins.Subject, version, scenario);
        if (scenario != "switch")
        {
            twins.Subject.Delete("old/file");
        }
        else
        {
            twins.Subject.Write("new/file", "new\r\n");
        }

        if (how == "resume")
        {
            twins.Reference.Setup(Commands[scenario]);
        }

        twins.Subject.PCheckout(how).AssertSuccess();

        twins.AssertSame(Compared);
        Assert.Equal(twins.Reference.Exists(".git/MERGE_HEAD"), twins.Subject.Exists(".git/MERGE_HEAD"));
        Assert.False(twins.Subject.Exists(".git/index.lock"));
    }

    [Theory]
    [InlineData("merge", "Hold RequireObjects Release Verdict MoveRef WriteStateFile")]
    [InlineData("submodules", "MoveRef SetConfig MoveHead RunHook MoveSubmodule")]
    [InlineData("clone", "")]
    public void What_came_with_version_3_is_read_whole(string scenario, string kinds)
    {
        byte[] sample = Sample(3, $"{scenario}.journal");
        using var again = new MemoryStream();
        using var fields = new FieldWriter(again);

        var header = StoredJournal.Parse(sample, default).Header;
        header.Steps.ToList().ForEach(step => StepFormat.Write(fields, step));

        Assert.Equal(kinds, string.Join(' ', header.Steps.Select(step => step.GetType().Name).Distinct()));
        Assert.Equal(scenario == "clone", header.IsProvisional);
        Assert.True(sample.AsSpan().IndexOf(again.ToArray()) >= 0);
    }

    [Theory]
    [InlineData(2, 0)]
    [InlineData(3, 128)]
    public void A_lock_that_holds_the_planned_value_is_ours_only_beside_an_older_journal(int version, int exitCode)
    {
        using var repo = Plant(Start("switch").Impatient(), version, "switch");

        repo.Write(".git/refs/heads/made.lock", $"{repo.Id("topic")}\n").PCheckout("resume").AssertExit(exitCode);

        Assert.Equal(exitCode != 0, repo.Exists(".git/refs/heads/made.lock"));
    }

    [Fact]
    public void A_version_1_reset_that_had_committed_still_ends_the_merge()
    {
        using var repo = Plant(Start("reset"), 1, "reset");
        File.Move(repo.PathOf(Journal), repo.PathOf(".git/pcheckout/done"));

        repo.PCheckout("resume").AssertSuccess();

        Assert.False(repo.Exists(".git/MERGE_HEAD"));
    }

    [Fact]
    public void No_flipped_bit_goes_unnoticed()
    {
        byte[] sound = Sample(2, "reset.journal");
        for (int bit = 0; bit < 8 * sound.Length; bit++)
        {
            byte[] damaged = [.. sound];
            damaged[bit / 8] ^= (byte)(1 << (bit % 8));
            Assert.Throws<InvalidDataException>(() => StoredJournal.Parse(damaged, default));
        }
    }

    [Fact]
    public void A_journal_from_a_later_release_is_refused_by_its_version()
    {
        using var repo = Plant(Start("switch"), 2, "switch");
        byte[] later = repo.ReadBytes(Journal);
        later[JournalWriter.Signature.Length + 1] = 200;

        repo.Write(Journal, later).PCheckout("resume").AssertExit(128, "newer pcheckout");
    }

    [Theory]
    [InlineData($"http.extraHeader=Authorization: Bearer {Secret}")]
    [InlineData($"http.https://me:{Secret}@example.invalid/.sslVerify=true")]
    [InlineData($"url.https://{Secret}@example.invalid/.insteadOf=https://example.invalid/")]
    [InlineData($"lfs.url=https://me:{Secret}@example.invalid/lfs")]
    [InlineData($"credential.helper=!echo password={Secret}")]
    [InlineData($"core.sshCommand=sshpass -p {Secret} ssh")]
    [InlineData($"filter.crypt.smudge=decrypt {Secret}")]
    public void A_setting_that_could_be_a_secret_is_stored_nowhere(string setting)
    {
        using var repo = Start("switch");

        SwitchFixture.Fail(repo, (verb, _) => verb == "create", "-c", setting, "switch", "topic").AssertExit(1);

        AssertHasNoSecret(repo);
        repo.PCheckout("-c", setting, "resume").AssertSuccess();
    }

    [Fact]
    public void A_password_in_the_url_of_a_pull_is_not_in_the_journal()
    {
        const string Url = $"https://me:{Secret}@example.invalid/";
        using var repo = Start("switch");
        string redirect = $"url.{repo.Root}.insteadOf={Url}";

        SwitchFixture.Fail(repo, (verb, _) => verb == "create", "-c", redirect, "pull", "--ff-only", Url, "topic")
            .AssertExit(1);

        AssertHasNoSecret(repo);
    }

    [Fact]
    public void A_resume_asks_again_for_a_filter_that_the_journal_withheld()
    {
        using var repo = Start("switch").Write(".git/info/attributes", "both filter=loud\n");
        string[] filter = ["-c", "filter.loud.smudge=tr a-z A-Z"];
        SwitchFixture.Fail(repo, (verb, _) => verb == "create", [.. filter, "switch", "topic"]).AssertExit(1);

        repo.PCheckout("resume").AssertExit(1, "-c filter.loud.smudge=");
        repo.PCheckout([.. filter, "resume"]).AssertSuccess();

        Assert.Equal("NEW\n", repo.Read("both"));
    }

    private static void AssertHasNoSecret(TestRepo repo)
    {
        Assert.True(repo.Exists(Journal));
        Assert.All(
            Directory.GetFiles(repo.PathOf(".git/pcheckout")),
            file => Assert.DoesNotContain(Secret, File.ReadAllText(file), StringComparison.Ordinal));
    }

    private static TestRepo Start(string scenario)
    {
        var repo = TestRepo.Create()
            .Commit("main", ("both", "old\n"), ("kept/file", "same\n"), ("old/file", "old\n"))
            .Commit("topic", ("both", "new\n"), ("kept/file", "same\n"), ("new/file", "new\n"))
            .Checkout("main");
        return scenario == "reset" ? repo.Write(".git/MERGE_HEAD", $"{repo.Id("topic")}\n") : repo;
    }

    private static TestRepo Plant(TestRepo repo, int version, string scenario) => repo
        .Write(Journal, Sample(version, $"{scenario}.journal"))
        .Write(".git/index", Sample(version, $"{scenario}.index"))
        .Write(
            ".git/index.lock",
            "pcheckout lock 1\nIf no pcheckout is running, run 'pcheckout resume' or 'pcheckout abort'.\n");

    private static byte[] Sample(int version, string name) => File.ReadAllBytes(Path.Combine(
        Wine.SourceFolder, "tests", "ParallelCheckout.Tests", "Checkout", "Samples", $"journal-{version}", name));
}
