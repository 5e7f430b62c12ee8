using ParallelCheckout.Naming;

namespace ParallelCheckout.Tests.Naming;

public sealed class WindowsNamesTests
{
    [Theory]
    [InlineData(
        "reserved-name", "nul", "conf/aux.ini", "AUX/a", "Con .txt", "prn.tar.gz", "CONIN$", "conout$.x", "com1",
        "COM9.c", "lpt0", "COM¹", "lpt³.txt", "nul ", "aux.")]
    [InlineData("final-dot-or-space", "a.", "a ", "dir./a", "...", " ")]
    [InlineData("forbidden-character", "10:30.txt", "a\\b", "a?", "*", "<", ">", "a|b", "\"", "a\tb", "aux/a:b", "c:x")]
    public void Names_that_Windows_cannot_hold_are_told_apart_by_reason(string code, params string[] paths) =>
        Assert.All(paths, path => Assert.Equal(code, WindowsNames.Fault(GitPath.From(path)).Code()));

    [Fact]
    public void Near_misses_are_ordinary_names() => Assert.All(
        [
            "auxiliary.txt", "com0", "com10", "com", "lpt", "conin", "conin$x", "a.aux", " aux", "nul x", ".nul",
            "a. b", "com⁴", "a\u007fb", "😀"
        ],
        path => Assert.Equal(NameFault.None, WindowsNames.Fault(GitPath.From(path))));

    [Fact]
    public void A_name_is_measured_in_UTF16_units()
    {
        Assert.Equal(NameFault.None, WindowsNames.Fault(GitPath.From(new string('é', 255))));
        Assert.Equal(NameFault.NameTooLong, WindowsNames.Fault(GitPath.From($"{new string('a', 254)}😀/x")));
    }

    [Fact]
    public void Bytes_that_are_not_UTF8_have_no_Windows_spelling()
    {
        Assert.Equal(NameFault.NotUnicode, WindowsNames.Fault(new GitPath([(byte)'a', 0xE9])));
        Assert.Equal(NameFault.NotUnicode, WindowsNames.Fault(new GitPath([0xED, 0xA0, 0x80])));
    }

    [Theory]
    [InlineData("LONGRE~1.TXT", true)]
    [InlineData("progra~2", true)]
    [InlineData("LONG~X3F.TXT", true)]
    [InlineData("notes~", false)]
    [InlineData("a.c~", false)]
    [InlineData("longreport~1.txt", false)]
    [InlineData("a~1.html", false)]
    [InlineData("a b~1", false)]
    public void A_look_alike_fits_8_3_and_has_a_tilde_inside_its_stem(string name, bool expected) =>
        Assert.Equal(expected, ShortNames.IsLookAlike(GitPath.From(name).Span));

    [Theory]
    [InlineData("longreport.txt", "LONGRE~1.TXT")]
    [InlineData("Program Files", "progra~2")]
    [InlineData(".editorconfig", "EDITOR~1")]
    [InlineData("a+b.tar.json", "A_BTAR~1.JSO")]
    public void A_long_name_and_its_numbered_alias_are_one_family(string name, string alias)
    {
        Assert.NotNull(ShortNames.Family(GitPath.From(name).Span));
        Assert.Equal(ShortNames.Family(GitPath.From(name).Span), ShortNames.Family(GitPath.From(alias).Span));
    }

    [Fact]
    public void The_classic_limits_are_259_characters_for_a_file_and_247_for_a_folder()
    {
        Assert.False(LongPaths.IsTooLong(GitPath.From(new string('é', 248)), 10));
        Assert.True(LongPaths.IsTooLong(GitPath.From(new string('é', 249)), 10));
        Assert.False(LongPaths.IsTooLong(GitPath.From($"{new string('d', 236)}/a"), 10));
        Assert.True(LongPaths.IsTooLong(GitPath.From($"{new string('d', 237)}/a"), 10));
    }
}
