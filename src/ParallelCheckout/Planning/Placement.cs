using System.Runtime.InteropServices;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;

namespace ParallelCheckout.Planning;

/// <summary>Why a file stays as it is, although the index would have it change.</summary>
internal enum KeptFile
{
    No,

    /// <summary>It is there already, with the right content.</summary>
    HoldsTarget,

    /// <summary>It lies outside the sparse checkout, but has local changes.</summary>
    Edited,
}

/// <summary>What is known of a path that its skip-worktree mark does not say.</summary>
internal sealed record PathFact(GitPath Path)
{
    /// <summary>Whether the old entry really has a file. Once that is known, its mark is decided afresh.</summary>
    public bool? HadFile { get; init; }

    /// <summary>Why the new entry is to be marked.</summary>
    public Skip? Skip { get; init; }

    public KeptFile Kept { get; init; }

    /// <summary>Whatever answers to the name is not its file, so it is neither checked nor removed.</summary>
    public static PathFact Absent(GitPath path) => new(path) { HadFile = false };

    public static PathFact Skipped(Skip skip) => new(skip.Path) { Skip = skip };
}

/// <summary>
/// Which entries have a file and which are to get one, by the sparse rules and the facts about names.
/// </summary>
internal sealed record Placement
{
    /// <summary>
    /// "Stage all" in libgit2 and JGit stages the deletion of an entry that is only skip-worktree. And in a sparse
    /// checkout git clears that mark wherever a name exists, as a loser's seems to. Assume-unchanged holds in both.
    /// </summary>
    public const EntryMarks SkipMarks = EntryMarks.SkipWorktree | EntryMarks.AssumeUnchanged;

    /// <summary>Null outside a sparse checkout.</summary>
    public Func<GitPath, bool>? SparseRules { get; init; }

    /// <summary>Whether the checkout is still sparse once the command is done.</summary>
    public bool StaysSparse { get; init; }

    /// <summary>The skipped list as the command found it.</summary>
    public PathMap<Skip> Listed { get; init; } = new();

    /// <summary>Sorted by path.</summary>
    public List<PathFact> Facts { get; private init; } = [];

    /// <summary>Sorted by path.</summary>
    public List<Skip> Skips => Facts.FindAll(fact => fact.Skip is not null).ConvertAll(fact => fact.Skip!);

    public bool Includes(GitPath path) => SparseRules?.Invoke(path) ?? true;

    public PathFact? FactOf(GitPath path) =>
        Facts.Count > 0 && CollectionsMarshal.AsSpan(Facts).BinarySearch(new ByPath(path)) is >= 0 and int at
            ? Facts[at]
            : null;

    public Placement WithoutFacts() => this with { Facts = [] };

    /// <summary>A later fact about a path adds to an earlier one, and wins where they differ.</summary>
    public Placement With(List<PathFact> news)
    {
        PathMap<PathFact> merged = new();
        foreach (var fact in Facts.Concat(news))
        {
            var known = merged.Get(fact.Path) ?? fact;
            merged.Set(fact.Path, fact with
            {
                HadFile = fact.HadFile ?? known.HadFile,
                Skip = fact.Skip ?? known.Skip,
                Kept = fact.Kept == KeptFile.No ? known.Kept : fact.Kept,
            });
        }

        List<PathFact> sorted = [.. merged.Values];
        sorted.Sort((a, b) => a.Path.CompareTo(b.Path));
        return this with { Facts = sorted };
    }

    /// <summary>
    /// The listed skips that these entries still mark, for a command that decides nothing about names.
    /// </summary>
    public List<PathFact> StillMarked(IndexEntry[] entries) =>
    [
        .. Listed.Values
            .Where(skip => entries.IsSkipped(skip.Path))
            .Select(skip => PathFact.Skipped(skip) with { HadFile = skip.State == SkipState.Written ? true : null }),
    ];

    /// <summary>Whether the old entry is unmarked, or known to have a file all the same.</summary>
    public bool SurelyHadFile(in IndexEntry old) => FactOf(old.Path)?.HadFile ?? !old.IsSkipped;

    private readonly struct ByPath(GitPath path) : IComparable<PathFact>
    {
        public int CompareTo(PathFact? other) => path.CompareTo(other!.Path);
    }
}
