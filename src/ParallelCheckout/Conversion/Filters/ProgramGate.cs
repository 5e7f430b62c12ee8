using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Conversion.Filters;

/// <summary>
/// Keeps a filter or textconv driver from overlapping itself, which git never asks of one,
/// unless <c>pcheckout.parallelFilters</c> names it.
/// </summary>
internal sealed class ProgramGate(GitConfig config, string driver)
{
    private readonly Lock gate = new();

    public bool IsParallel { get; } = config.GetAll("pcheckout.parallelfilters")
        .Any(names => names.Split(',', ' ').Contains(driver));

    public Lock.Scope Enter() => (IsParallel ? new Lock() : gate).EnterScope();
}
