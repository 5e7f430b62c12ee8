namespace ParallelCheckout;

/// <summary>How far a long step has come. It is reported about ten times a second, from any thread.</summary>
/// <param name="Step">The step in words, such as "Updating files".</param>
/// <param name="Done">The files or objects that it has dealt with.</param>
/// <param name="Total">How many there are; 0 when that is not known.</param>
/// <param name="Bytes">The bytes that it has written or received.</param>
public readonly record struct CheckoutProgress(string Step, long Done, long Total, long Bytes);
