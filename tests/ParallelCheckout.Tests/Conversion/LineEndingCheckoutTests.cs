namespace ParallelCheckout.Tests.Conversion;

public class LineEndingCheckoutTests
{
    private static readonly string[] Contents =
        ["one\ntwo\n", "one\r\ntwo\r\n", "one\r\ntwo\n", "one\rtwo\n", "nul\0\n", "no end", "", "$Id$\n"];
    private static readonly string[] Folders =
        ["plain", "text", "auto", "crlf", "lf", "binary", "ident", "macro", "text/off", "info", "user"];

    [Theory]
    [InlineData("false", "lf")]
    [InlineData("false", "crlf")]
    [InlineData("true", "native")]
    [InlineData("input", "native")]
    public void Attributes_from_every_source_follow_the_tree_being_checked_out(string autoCrlf, string eol)
    {
        const string Rules = "[attr]dos text eol=crlf\r\nTEXT/** text\r\nauto/* text=auto\r\n\"crlf/*\" eol=crlf\r\n"
            + "lf/* eol=lf\r\nbinary/* binary\r\nident/* ident\r\nmacro/* dos\r\ninfo/* -text";
        using var twins = TwinRepos.Create(repo => repo
            .Commit("main", [(".gitattributes", Rules), ("text/off/.gitattributes", "* -text\n"), .. Files("")])
            .Commit("other", [(".gitattributes", "\uFEFF* eol=crlf\nlf/* text eol=crlf\n"), .. Files("changed\n")])
            .Write(".git/info/attributes", "\uFEFFinfo/* text eol=crlf\n")
            .Write("../user-attributes", "user/* eol=crlf\n")
            .Write(
                ".git/config",
                $"{repo.Read(".git/config")}[core]\nautocrlf = {autoCrlf}\neol = {eol}\nignorecase = true\n"
                    + "attributesFile = ../user-attributes\n"));

        twins.Run(SnapshotParts.Checkout, "checkout", "-f", "main").AssertSuccess();
        twins.Run(SnapshotParts.Checkout, "checkout", "-f", "other").AssertSuccess();
        twins.Both(repo => repo.Delete("plain")).Run(SnapshotParts.Checkout, "restore", "plain").AssertSuccess();

        static IEnumerable<TestFile> Files(string prefix) =>
            Folders.SelectMany(
                folder => Contents.Select((content, i) => (TestFile)($"{folder}/{i}", prefix + content)));
    }

    [Fact]
    public void A_byte_order_mark_is_skipped_in_each_attributes_file_that_comes_from_the_disk_and_in_no_other()
    {
        const string Rules = "\uFEFF* text eol=crlf\r\n";
        using var twins = TwinRepos.Create(repo => repo
            .Commit("main", ("tracked/.gitattributes", Rules), ("tracked/a", "1\n"), ("loose/a", "1\n"))
            .Commit("topic", ("tracked/.gitattributes", Rules), ("tracked/a", "2\n"), ("loose/a", "2\n"))
            .Checkout("main").Write("loose/.gitattributes", Rules));

        twins.Run(SnapshotParts.Checkout, "checkout", "-f", "topic").AssertSuccess();
        twins.Both(repo => repo.Delete("tracked")).Run(SnapshotParts.Checkout, "restore", "tracked/a").AssertSuccess();
        twins.Both(repo => repo.Delete("tracked")).Run(SnapshotParts.Checkout, "restore", "tracked").AssertSuccess();

        Assert.Equal("2\r\n", twins.Subject.Read("loose/a"));
    }

    [Theory]
    [InlineData("true")]
    [InlineData("false")]
    [InlineData("input")]
    public void A_file_committed_with_crlf_before_text_auto_never_blocks_a_switch(string autoCrlf)
    {
        using var twins = TwinRepos.Create(repo => repo
            .Commit("main", (".gitattributes", "* text=auto\n"), ("old.txt", "one\r\n"), ("new.txt", "one\n"))
            .Commit("topic", (".gitattributes", "* text=auto\n"), ("old.txt", "two\r\n"), ("new.txt", "two\n"))
            .Config("core.autocrlf", autoCrlf));
        twins.Run(SnapshotParts.Checkout, "checkout", "-f", "main").AssertSuccess();

        foreach (var (branch, content) in new[] { ("topic", "two\r\n"), ("main", "one\r\n") })
        {
            twins.Subject.AgeIndex();
            twins.Run(SnapshotParts.Checkout, "switch", branch).AssertSuccess();
            Assert.Equal(content, twins.Subject.Read("old.txt"));
        }

        twins.Subject.AgeIndex().AssertClean();
    }
}

internal static class IndexAge
{
    /// <summary>Makes every entry racy, so that git and pcheckout judge the files by their content.</summary>
    public static TestRepo AgeIndex(this TestRepo repo)
    {
        File.SetLastWriteTimeUtc(repo.PathOf(".git/index"), DateTime.UnixEpoch.AddDays(1));
        return repo;
    }
}
