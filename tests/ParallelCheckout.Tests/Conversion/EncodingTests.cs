namespace ParallelCheckout.Tests.Conversion;

public class EncodingTests
{
    private static readonly (string Name, string Text)[] Samples =
    [
        ("UTF-16LE", "é😀"),
        ("utf-16be", "é😀"),
        ("UTF-16LE-BOM", "é😀"),
        ("UTF-32LE", "é😀"),
        ("UTF-32BE", "é😀"),
        ("UTF-8", "é"),
        ("utf8", "é"),
        ("CP1252", "é€"),
        ("windows-1251", "да"),
        ("cp437", "é░"),
        ("CP932", "日本"),
        ("SHIFT-JIS", "日本"),
        ("GBK", "中文"),
        ("CP949", "한"),
        ("ISO-8859-1", "é"),
        ("latin-1", "é"), ("ISO-8859-15", "€"), ("KOI8-R", "да"), ("EUC-JP", "日本"),
    ];

    [Fact]
    public void Encodings_are_written_and_read_back_as_by_git()
    {
        TestFile rules = (".gitattributes",
            string.Concat(Samples.Select((sample, i) => $"{i}.* text eol=crlf working-tree-encoding={sample.Name}\n")));
        IEnumerable<TestFile> Files(string word) =>
        [
            rules,
            ("0.empty", ""),
            .. Samples.Select((sample, i) => (TestFile)($"{i}.txt", $"{word} {sample.Text}\n"))
        ];
        using var twins = TwinRepos.Create(repo => repo.Commit("main", Files("one")).Commit("topic", Files("two")));

        Assert.DoesNotContain(
            "warning", twins.Run("checkout", "-f", "main").AssertSuccess().Error, StringComparison.Ordinal);
        twins.Subject.AgeIndex();
        twins.Run("switch", "topic").AssertSuccess();
        twins.Subject.AgeIndex().AssertClean();
    }

    [Fact]
    public void A_bom_is_written_where_the_name_asks_for_one_and_either_order_is_read()
    {
        const string Rules =
            "a.rc text eol=crlf working-tree-encoding=UTF-16LE-BOM\nb.rc working-tree-encoding=UTF-16\n"
            + "c.rc working-tree-encoding=UTF-32\nd.rc working-tree-encoding=UTF-16BE-BOM\n";
        using var repo = TestRepo.Create()
            .Commit("main", (".gitattributes", Rules), ("a.rc", "hi\n"), ("b.rc", "hi\n"), ("c.rc", "h"), ("d.rc", "h"))
            .Commit("topic", ("a", ""));

        repo.PCheckout("checkout", "-f", "main").AssertSuccess();

        Assert.Equal("FFFE680069000D000A00", Convert.ToHexString(repo.ReadBytes("a.rc")));
        Assert.Equal(
            OperatingSystem.IsLinux() ? "FFFE680069000A00" : "FEFF00680069000A",
            Convert.ToHexString(repo.ReadBytes("b.rc")));
        Assert.Equal(
            OperatingSystem.IsLinux() ? "FFFE000068000000" : "0000FEFF00000068",
            Convert.ToHexString(repo.ReadBytes("c.rc")));
        Assert.Equal("FEFF0068", Convert.ToHexString(repo.ReadBytes("d.rc")));
        Assert.Equal("", repo.AgeIndex().GitText("status", "--porcelain", "a.rc", "b.rc", "c.rc"));
        repo.Write("b.rc", Convert.FromHexString("FEFF00680069000A")).PCheckout("switch", "topic").AssertSuccess();
    }

    [Fact]
    public void Content_that_cannot_be_converted_is_written_as_it_is_with_a_warning()
    {
        const string Rules = "lacking working-tree-encoding=CP1252\nunknown working-tree-encoding=nope\n"
            + "broken* working-tree-encoding=UTF-16LE\n";
        using var twins = TwinRepos.Create(repo => repo
            .Commit(
                "main",
                (".gitattributes", Rules),
                ("lacking", "日本\n"),
                ("unknown", "é\n"),
                ("broken", new byte[] { 0x61, 0xFF, 0x62 }),
                ("broken-end", new byte[] { 0x61, 0xC3 })));

        twins.Run("checkout", "-f", "main")
            .AssertExit(
                0, "'lacking' was not converted to CP1252", "knows no such encoding", "'broken'", "'broken-end'");
    }

    [Fact]
    public void An_encoding_attribute_without_a_value_is_refused_before_any_change()
    {
        using var repo = TestRepo.Create()
            .Commit("main", ("a", "1"))
            .Commit("topic", (".gitattributes", "z working-tree-encoding\n"), ("a", "2"), ("z", ""))
            .Checkout("main");
        string before = repo.Snapshot();

        repo.PCheckout("switch", "topic").AssertExit(128, "working-tree-encoding", "'z'");

        Assert.Equal(before, repo.Snapshot());
    }
}
