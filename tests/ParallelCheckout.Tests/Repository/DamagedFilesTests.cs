using System.Text;

namespace ParallelCheckout.Tests.Repository;

public sealed class DamagedFilesTests(Commands.Branches branches) : IClassFixture<Commands.Branches>
{
    private const string PackedRefs = ".git/packed-refs";

    [Theory]
    [InlineData("{header}{refs}junk\n", 128)]
    [InlineData("{header}{refs}junk", 128)]
    [InlineData("# junk\n{refs}", 128)]
    [InlineData("{refs}junk\n{refs}", 128)]
    [InlineData("{refs}", 0)]
    [InlineData("# pack-refs with: peeled \n{refs}", 0)]
    public void Packed_refs_are_refused_where_git_refuses_them(string form, int exitCode)
    {
        using var twins = branches.Twins("pack-refs --all");
        string sound = twins.Subject.Read(PackedRefs);
        int start = sound.IndexOf('\n') + 1;
        twins.Both(
            repo => repo.Write(PackedRefs, form.Replace("{header}", sound[..start]).Replace("{refs}", sound[start..])));

        twins.Run(SnapshotParts.Files, "switch", "topic").AssertExit(exitCode);
    }

    [Fact]
    public void Settings_saved_as_utf_16_are_refused_and_with_utf_8_s_mark_are_read()
    {
        using var twins = branches.Twins();
        string text = '\uFEFF' + twins.Subject.Read(".git/config");

        twins.Both(repo => repo.Write(".git/config", Encoding.Unicode.GetBytes(text)))
            .Run(SnapshotParts.Files, "switch", "topic").AssertExit(128, "line 1");
        twins.Both(repo => repo.Write(".git/config", text)).Run("switch", "topic").AssertSuccess();
    }

    [Fact]
    public void A_name_in_latin_1_reaches_the_reflog_as_it_is()
    {
        using var twins = branches.Twins().Both(repo =>
            repo.Write(".git/config", Encoding.Latin1.GetBytes($"{repo.Read(".git/config")}[user]\nname = René\n")));

        twins.Run("switch", "-c", "new", "topic").AssertSuccess();

        Assert.Equal(twins.Reference.ReadBytes(".git/logs/HEAD"), twins.Subject.ReadBytes(".git/logs/HEAD"));
    }

    [Fact]
    public void Locked_sparse_rules_stop_a_command_that_would_write_them()
    {
        using var twins = branches.Twins("sparse-checkout set d")
            .Both(repo => repo.Impatient().Write(".git/info/sparse-checkout.lock", ""));

        twins.Run("sparse-checkout", "set", "other").AssertExit(128, "sparse-checkout.lock");
        twins.Run("sparse-checkout", "add", "other").AssertExit(128, "sparse-checkout.lock");
        twins.Run("sparse-checkout", "reapply").AssertSuccess();
    }
}
