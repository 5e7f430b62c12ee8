using ParallelCheckout.Processes;
using ParallelCheckout.Repository.Transport;

namespace ParallelCheckout.Tests.Repository;

public sealed class UrlTests
{
    [Theory]
    [InlineData("https://me:secret@host.invalid/a/b.git/", "b", "https://host.invalid/a/b.git/")]
    [InlineData("git@host.invalid:b.git", "b", "host.invalid:b.git")]
    [InlineData("ssh://me@host.invalid:22/", "host.invalid", "ssh://host.invalid:22/")]
    [InlineData("../a@b/.git", "a@b", "../a@b/.git")]
    [InlineData("/x/b.bundle", "b", "/x/b.bundle")]
    public void A_URL_gives_a_folder_name_and_hides_its_password(string url, string folder, string shown) =>
        Assert.Equal((folder, shown), (Urls.FolderName(url), Urls.Anonymous(url)));

    [Theory]
    [InlineData("../x.git", "https://host.invalid/a/b.git/", "https://host.invalid/a/x.git")]
    [InlineData("./x", "/srv/b", "/srv/b/x")]
    [InlineData("../../c/x", "git@host.invalid:a/b", "git@host.invalid:c/x")]
    [InlineData("../../other.invalid/x", "https://host.invalid/b", null)]
    public void A_relative_URL_stays_on_its_host(string url, string parent, string? expected) =>
        Assert.Equal(expected, Urls.Resolve(url, parent));

    [Fact]
    public void Words_for_the_sh_of_Git_for_Windows_are_always_quoted() =>
        Assert.Equal(""" "*.{a,b}" "\"$@\"" "c:\\" """.Trim(), Programs.MsysCommandLine(["*.{a,b}", "\"$@\"", @"c:\"]));
}
