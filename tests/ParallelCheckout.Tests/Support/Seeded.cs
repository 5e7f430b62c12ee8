using CsCheck;

namespace ParallelCheckout.Tests.Support;

internal static class Seeded
{
    /// <summary>The same cases on every run. CsCheck's own <c>seed</c> fixes only the first.</summary>
    public static void Check<T>(Gen<T> cases, int count, Action<T> property)
    {
        var random = new PCG(stream: 1, seed: 2026);
        for (int n = 0; n < count; n++)
        {
            var value = cases.Generate(random, null, out _);
            if (Record.Exception(() => property(value)) is { } failure)
            {
                throw new InvalidOperationException($"Case {n} failed: {CsCheck.Check.Print(value)}", failure);
            }
        }
    }
}
