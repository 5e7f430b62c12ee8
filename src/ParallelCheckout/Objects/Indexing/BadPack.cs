namespace ParallelCheckout.Objects.Indexing;

/// <summary>The errors for a downloaded pack that cannot be accepted, and the limits that some of them name.</summary>
internal static class BadPack
{
    public const int MostObjects = 1 << 28;

    /// <summary>Git makes no chain deeper than 4,095.</summary>
    public const int DeepestDelta = 10_000;

    public const long LargestBlob = 1L << 40;

    /// <summary>A delta can copy only from the first 4 GiB of its base, and git makes none over 512 MiB.</summary>
    public const long LargestDeltaResult = 1L << 32;

    public static CheckoutException Damaged(string cause) => CheckoutException.Fatal(
        $"the download is damaged: {cause}. Try again; if it fails alike, the fault is in the server's repository.");

    public static CheckoutException DamagedAt(long offset, string cause) =>
        Damaged($"at offset {offset} of the pack, {cause.TrimEnd('.')}");

    public static CheckoutException CutOff(long received) =>
        CheckoutException.Fatal($"the download broke off after {received} bytes. Check the connection and try again.");

    public static CheckoutException PastLimit(string what, long size, long limit) => CheckoutException.Fatal(
        $"the download has {what} of {size}, and the limit is {limit}. "
        + "If you trust the server, '-c pcheckout.onePassClone=false' leaves the pack to git.");
}
