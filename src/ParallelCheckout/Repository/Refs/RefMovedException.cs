namespace ParallelCheckout.Repository.Refs;

/// <summary>A ref was not where the command had read it, so it was left alone.</summary>
internal sealed class RefMovedException(string name) : IOException(Describe(name))
{
    public static string Describe(string name) =>
        $"another program changed '{name}' meanwhile, so it is left alone. Run the command again.";
}
