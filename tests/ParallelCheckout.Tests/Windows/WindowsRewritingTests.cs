using ParallelCheckout.FileSystem.Windows;
using ParallelCheckout.Tests.FileSystem;

namespace ParallelCheckout.Tests.Windows;

public sealed class WindowsRewritingTests(Wine wine)
{
    private const string Administrators = "01020000000000052000000020020000";
    private const string Users = "01020000000000052000000021020000";

    [Fact]
    public void Under_Wine_only_a_file_that_nobody_could_tell_from_a_new_one_is_written_over()
    {
        var result = wine.RunTests(nameof(RewriteTests)).AssertSuccess();

        Assert.Matches(@"Total: 1\d, Errors: 0, Failed: 0, Skipped: 0,", result.Output);
    }

    [Theory]
    [InlineData("0484", Administrators, "10", true)]
    [InlineData("0480", Administrators, "00", true)]
    [InlineData("0484", Administrators, "00", false)]
    [InlineData("0494", Administrators, "10", false)]
    [InlineData("0484", Users, "10", false)]
    public void Only_our_own_file_with_the_access_list_of_its_folder_is_like_a_new_one(
        string control, string owner, string secondEntryFlags, bool expected)
    {
        // The header with four offsets, the owner, and a list of two entries.
        string header = $"0100{control}14000000000000000000000024000000";
        string list = $"020038000200000000101800FF011F00{Administrators}00{secondEntryFlags}1800A9001200{Users}";
        byte[] descriptor = Convert.FromHexString(header + owner + list);

        Assert.Equal(
            expected, WindowsRewriting.IsInheritedAndOwnedBy(descriptor, Convert.FromHexString(Administrators)));
    }
}
