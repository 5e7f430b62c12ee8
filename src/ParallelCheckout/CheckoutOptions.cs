namespace ParallelCheckout;

/// <summary>Settings for a call to <see cref="PCheckout"/>. The defaults suit any storage.</summary>
public sealed class CheckoutOptions
{
    /// <summary>A fixed number of workers, at least 1. Null chooses by the storage.</summary>
    public int? Workers { get; init; }

    /// <summary>Makes every check and counts the files, but changes nothing.</summary>
    public bool DryRun { get; init; }

    /// <summary>Lets <see cref="PCheckout.Checkout"/> throw away local changes and whatever is in the way.</summary>
    public bool Force { get; init; }

    /// <summary>
    /// Git configuration for this call, each as <c>key=value</c>, such as <c>pcheckout.strict=true</c>.
    /// </summary>
    public IReadOnlyList<string> Settings { get; init; } = [];
}
