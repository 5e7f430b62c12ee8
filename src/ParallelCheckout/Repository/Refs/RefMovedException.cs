using ParallelCheckout.Objects;

namespace ParallelCheckout.Repository.Refs;

/// <summary>Another program came first, so a ref was left alone: it was not where the command had read it.</summary>
internal sealed class RefMovedException(string name, string? problem = null)
    : IOException(problem ?? $"another program changed '{name}' meanwhile, so it is left alone. {Cure}")
{
    public const string Cure = "Run the command again.";

    /// <summary>Or what it was to name is gone.</summary>
    public static RefMovedException Pruned(ObjectId id) =>
        new("", $"git has pruned {id} meanwhile, which this command needs, so no ref is moved. {Cure}");

    /// <summary>As the refusal of a command that has changed nothing.</summary>
    public CheckoutException Refusal() =>
        CheckoutException.Refused($"{Message} Nothing was changed.", this)
            .Because(RefusalKind.ChangedMeanwhile, [], Cure);
}
