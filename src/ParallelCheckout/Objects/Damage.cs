namespace ParallelCheckout.Objects;

/// <summary>
/// The errors for a store that cannot give what it should. Parsers throw <see cref="InvalidDataException"/>; their
/// callers add the place.
/// </summary>
internal static class Damage
{
    private const string Cure = "Run 'git fsck' to see what is affected, then fetch or clone again.";

    public static CheckoutException In(string place, Exception cause) =>
        CheckoutException.Fatal($"{place} is damaged: {cause.Message.TrimEnd('.')}. {Cure}", cause);

    public static CheckoutException In(string place, string cause) => In(place, new InvalidDataException(cause));

    public static CheckoutException Missing(in ObjectId id, string? neededFor = null) =>
        CheckoutException.Fatal(
            $"object {id}{(neededFor is null ? "" : $" for '{neededFor}'")} is missing from the repository. {Cure}");

    public static CheckoutException WrongType(in ObjectId id, ObjectType found, ObjectType expected) =>
        CheckoutException.Fatal($"object {id} is a {found.Word()}, where a {expected.Word()} is needed.");
}
