using ParallelCheckout.Tests.Commands;

namespace ParallelCheckout.Tests;

public sealed class PCheckoutTests(Branches branches) : IClassFixture<Branches>
{
    private static CancellationToken Token => TestContext.Current.CancellationToken;

    [Fact]
    public void A_program_can_clone_switch_and_export()
    {
        using var origin = branches.Copy();
        var clone = origin.At("../clone");

        Assert.Equal(7, PCheckout.Clone(origin.Root, clone.Root, cancellationToken: Token).FilesWritten);
        PCheckout.Checkout(clone.Root, "topic", new() { Workers = 2 }, Token);
        PCheckout.Export(clone.Root, "v1", origin.PathOf("../out"), new() { Settings = ["core.autocrlf=true"] }, Token);

        clone.AssertClean();
        Assert.Equal("origin/topic", clone.GitText("rev-parse", "--abbrev-ref", "@{upstream}"));
        Assert.Equal(("2\n", "1\r\n"), (clone.Read("a"), origin.Read("../out/a")));
    }

    [Fact]
    public void A_local_change_refuses_a_checkout_unless_it_is_forced()
    {
        using var repo = branches.Copy("write a mine");

        Assert.Equal(
            FailureKind.Refused,
            Assert.Throws<CheckoutException>(
                () => PCheckout.Checkout(repo.Root, "topic", cancellationToken: Token)).Kind);
        Assert.Throws<CheckoutException>(
            () => PCheckout.Checkout(repo.PathOf("mistyped"), "topic", new() { Force = true }, Token));
        Assert.Throws<OperationCanceledException>(
            () => PCheckout.Checkout(repo.Root, "topic", new() { Force = true }, new(canceled: true)));
        PCheckout.Checkout(repo.Root, "topic", new() { Force = true, DryRun = true }, Token);
        Assert.Equal("mine\n", repo.Read("a"));

        PCheckout.Checkout(repo.Root, "topic", new() { Force = true }, Token);
        Assert.Equal("2\n", repo.Read("a"));
    }

    [Theory]
    [InlineData("topic")]
    [InlineData("main")]
    public void A_failed_checkout_is_resumed_or_aborted(string end)
    {
        using var repo = branches.Copy("write .git/info/attributes new\tfilter=broken");
        CheckoutOptions With(string smudge) =>
            new() { Settings = [$"filter.broken.smudge={smudge}", "filter.broken.required"] };
        Assert.Throws<CheckoutException>(
            () => PCheckout.Checkout(repo.Root, "topic", With("cat >/dev/null; exit 1"), Token));

        _ = end == "topic"
            ? PCheckout.Resume(repo.Root, With("cat"), Token)
            : PCheckout.Abort(repo.Root, cancellationToken: Token);

        Assert.Equal(end, repo.GitText("branch", "--show-current"));
        repo.AssertClean();
    }
}
