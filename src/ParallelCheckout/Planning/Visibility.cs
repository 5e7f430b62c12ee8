namespace ParallelCheckout.Planning;

/// <summary>Which paths belong on the disk, before their names are considered.</summary>
/// <param name="Includes">False for a path outside a sparse checkout.</param>
/// <param name="IsWithheld">As for <see cref="Planner.Finish"/>.</param>
internal sealed record Visibility(Func<GitPath, bool> Includes, Func<GitPath, bool> IsWithheld)
{
    public static Visibility All { get; } = new(_ => true, _ => false);
}
