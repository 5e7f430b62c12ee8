namespace ParallelCheckout;

/// <summary>
/// Who runs a command: pcheckout, git, or nobody. It is chosen by reading alone, so no lock, hook or fetch comes before
/// it, and whatever fails in the work that follows is never handed over.
/// </summary>
/// <typeparam name="T">What the work comes to.</typeparam>
internal sealed class Route<T>(Func<T> work, CheckoutException? whyGits = null)
{
    /// <summary>Why the command is git's; null if it is ours, or refused.</summary>
    public CheckoutException? WhyGits => whyGits;

    /// <summary>The route of a command that pcheckout does not run: git's if git can, and otherwise refused.</summary>
    public static implicit operator Route<T>(CheckoutException why) =>
        new(() => throw why, why.IsLeftToGit ? why : null);

    /// <summary>Does the work, or fails with the reason that it is not ours.</summary>
    public T Run() => work();

    /// <summary>The same route, with more work after this one's.</summary>
    public Route<TNext> Then<TNext>(Func<T, TNext> next) => new(() => next(work()), whyGits);
}

/// <summary>Makes routes. A <see cref="CheckoutException"/> that is returned as one refuses the command.</summary>
internal static class Route
{
    public static Route<T> Ours<T>(Func<T> work) => new(work);

    /// <param name="what">The setting or the form that only git has, as the subject of a sentence.</param>
    public static CheckoutException Gits(string what) =>
        CheckoutException.Unsupported($"{what} is not supported by pcheckout; use git for it.");
}
