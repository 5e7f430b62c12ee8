namespace ParallelCheckout.Commands.Cleaning;

/// <summary>Which untracked files <c>clean</c> removes.</summary>
internal enum CleanScope
{
    NotIgnored,

    /// <summary><c>-x</c>: only <see cref="CleanRequest.Excludes"/> spare a file.</summary>
    All,

    /// <summary><c>-X</c>.</summary>
    OnlyIgnored,
}

/// <summary>What <c>clean</c> was asked to do.</summary>
internal sealed record CleanRequest
{
    /// <summary>None means the start folder. Any implies <see cref="Folders"/>.</summary>
    public IReadOnlyList<string> Pathspecs { get; init; } = [];

    public CleanScope Scope { get; init; }

    /// <summary>Further ignore patterns, which outrank those in files.</summary>
    public IReadOnlyList<string> Excludes { get; init; } = [];

    /// <summary>Needed unless this is a dry run, or clean.requireForce is off.</summary>
    public bool Force { get; init; }

    /// <summary>Whether untracked folders go too.</summary>
    public bool Folders { get; init; }

    /// <summary>Whether even folders that hold another repository go.</summary>
    public bool Repositories { get; init; }

    /// <summary>Whether only what is amiss is told. Unlike elsewhere, a dry run is not quiet by itself.</summary>
    public bool Quiet { get; init; }
}
