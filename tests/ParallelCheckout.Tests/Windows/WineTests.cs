using ParallelCheckout.Tests.FileSystem;

namespace ParallelCheckout.Tests.Windows;

/// <summary>The win-x64 build at work under Wine, where it finds no git. Linux git judges the result.</summary>
public sealed class WineTests(Wine wine)
{
    [Fact]
    public void The_Windows_layer_keeps_the_work_tree_contract()
    {
        var result = wine.RunTests(typeof(WindowsWorkTreeTests)).AssertSuccess();

        Assert.Matches(@"Total: [3-9]\d, Errors: 0, Failed: 0, Skipped: 1?\d,", result.Output);
    }
}
