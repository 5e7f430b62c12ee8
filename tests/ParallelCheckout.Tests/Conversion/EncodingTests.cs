using ParallelCheckout.Conversion;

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

    [Theory]
    [InlineData("ISO-8859-14")]
    [InlineData("EUC-TW")]
    [InlineData("UTF-7")]
    [InlineData("UCS-2LE")]
    [InlineData("ASCII//TRANSLIT")]
    [InlineData("ISO-8859-1//TRANSLIT")]
    [InlineData("ASCII//IGNORE")]
    public void What_only_gits_iconv_can_convert_is_written_as_by_git(string name)
    {
        TestFile rules = (".gitattributes", $"deep/* text eol=crlf working-tree-encoding={name}\n");

        // Git itself cannot read that back from UTF-7.
        string rare = name == "UTF-7" ? "" : "😀";
        using var twins = TwinRepos.Create(repo => repo
            .Commit("main", rules, ("deep/a", "é “€”\n"), ("deep/b", "§\n"), ("deep/c", "a"), ("deep/d", rare)));

        twins.Run("checkout", "-f", "main").AssertSuccess();

        twins.Both(repo => repo.AgeIndex().Write("deep/c", "mine\r\n")).Run("stash").AssertSuccess();
    }

    [Fact]
    public void Without_git_such_an_encoding_is_refused_before_any_write()
    {
        using var repo = TestRepo.Create()
            .Commit("main", (".gitattributes", "deep/a working-tree-encoding=EUC-TW\n"), ("deep/a", "é\n"));

        repo.PCheckoutProcess(Commands.Origin.NoGit(), "checkout", "-f", "main").AssertExit(128, "'deep/a'", "EUC-TW");

        Assert.False(repo.Exists(".gitattributes"));
    }

    [Fact]
    public void The_usual_spellings_of_iconv_give_the_bytes_that_git_writes()
    {
        (string Names, string Text)[] groups =
        [
            ("latin-9 ISO8859-15 ISO_8859-15:1998", "é€"),
            ("L1 CP819 ISO-8859-1//TRANSLIT MS-ANSI 850 IBM437 MAC macintosh", "é"),
            ("latin2 L2 ISO_8859-2 MS-EE windows-1250 LATIN7", "Łż"),
            ("latin5 CP1254", "ğı"),
            ("UCS-2LE ucs-2be", "\uFEFFé日"),
            ("UCS-4 UCS-4LE UCS-4BE", "é😀"),
            ("koi8-u MS-CYRL 866 CYRILLIC MACCYRILLIC", "да"),
            ("SJIS EUCJP ISO-2022-JP", "日本"),
            ("EUC-CN GB2312 GB18030 CP936 BIG5 BIG-5", "中文"),
            ("EUCKR UHC JOHAB", "한"),
            ("TIS-620 ISO-8859-11 windows-874", "ไทย"),
            ("ASCII US-ASCII", "plain"),
        ];
        var samples = groups.SelectMany(group => group.Names.Split(' ').Select(name => (name, group.Text))).ToArray();
        string rules = string.Concat(samples.Select((sample, i) => $"{i} working-tree-encoding={sample.name}\n"));
        using var twins = TwinRepos.Create(repo => repo.Commit(
            "main",
            [(".gitattributes", rules), .. samples.Select((sample, i) => (TestFile)($"{i}", $"{sample.Text}\n"))]));

        Assert.DoesNotContain("warning", twins.Run("checkout", "-f", "main").Error, StringComparison.Ordinal);

        // Removing the files takes reading them back to see that they are unchanged.
        twins.Subject.Commit("empty").AgeIndex().PCheckout("switch", "empty").AssertSuccess();
    }

    [Theory]
    [InlineData("latin-1")]
    [InlineData("iso885915")]
    [InlineData("KOI8-R")]
    [InlineData("CP1252")]
    [InlineData("windows-1251")]
    [InlineData("WINDOWS-31J")]
    [InlineData("SJIS")]
    [InlineData("Shift-JIS")]
    [InlineData("eucJP")]
    [InlineData("GBK")]
    [InlineData("BIG-5")]
    public void The_commonest_names_need_no_git(string name) => Assert.NotNull(WorkTreeEncoding.Named(name));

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
                0, "'lacking' was not converted to CP1252", "'unknown'", "'broken'", "'broken-end'");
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
