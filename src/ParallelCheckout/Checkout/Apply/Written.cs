using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>What came of a plan's writes, by item.</summary>
/// <param name="LateSkips">Paths whose name proved to be taken or refused only while writing.</param>
/// <param name="LostFiles">How many of those are files and links that the plan had counted on.</param>
internal sealed record Written(bool[] IsWritten, StatData[] Stats, List<Skip> LateSkips, int LostFiles, long Bytes);
