using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Repository.Steps;

/// <summary>Asks the checkout to take its submodules along. Its journal gets the moves that come of this.</summary>
internal sealed record UpdateSubmodules : Step;

/// <summary>Takes a submodule from one HEAD to another, which happens with the files.</summary>
/// <param name="Store">Where its repository is kept, from the superproject's git directory.</param>
/// <param name="From">The default when it is not checked out.</param>
/// <param name="To">The default when it goes.</param>
internal sealed record MoveSubmodule(GitPath Path, string Store, Head From, Head To) : Step
{
    /// <summary>The moves of its own submodules; null until they are known.</summary>
    public IReadOnlyList<MoveSubmodule>? Inner { get; init; }

    public bool Leaves => To == default;

    public MoveSubmodule Reversed() =>
        this with { From = To, To = From, Inner = Inner?.Select(move => move.Reversed()).ToList() };
}
