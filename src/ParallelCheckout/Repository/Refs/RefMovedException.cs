namespace ParallelCheckout.Repository.Refs;

/// <summary>A ref was not where the command had read it, so it was left alone.</summary>
internal sealed class RefMovedException(string name) : IOException(Describe(name))
{
    public const string Cure = "Run the command again.";

    /// <summary>As the refusal of a command that has changed nothing.</summary>
    public CheckoutException Refusal() =>
        CheckoutException.Refused($"{Message} Nothing was changed.", this)
            .Because(RefusalKind.ChangedMeanwhile, [], Cure);

    private static string Describe(string name) =>
        $"another program changed '{name}' meanwhile, so it is left alone. {Cure}";
}
