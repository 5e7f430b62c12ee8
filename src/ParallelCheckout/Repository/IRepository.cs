using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Repository;

/// <summary>
/// An open repository, apart from its objects and its index. Any thread may read; one at a time may write.
/// </summary>
internal interface IRepository
{
    RepositoryLayout Layout { get; }

    ObjectFormat Format { get; }

    /// <summary>The settings as of the opening, or of the last <see cref="SetConfig"/>.</summary>
    GitConfig Config { get; }

    IRefStore Refs { get; }

    /// <summary>The object that git's revision syntax names, not peeled; none if there is no such object.</summary>
    ObjectId Resolve(string revision);

    /// <summary>Whether <paramref name="ancestor"/> is <paramref name="descendant"/> or lies in its history.</summary>
    bool IsAncestor(ObjectId ancestor, ObjectId descendant);

    /// <summary>The best common ancestors of two commits.</summary>
    IReadOnlyList<ObjectId> MergeBases(ObjectId first, ObjectId second);

    /// <summary>
    /// How much of the commit's history no ref below refs/ holds, nor <paramref name="alsoBy"/>, which may be none.
    /// </summary>
    int CountUnheld(ObjectId commit, ObjectId alsoBy);

    /// <summary>How many commits each has that the other lacks.</summary>
    (int Ahead, int Behind) Divergence(ObjectId ours, ObjectId theirs);

    /// <summary>Replaces every value of the key in the repository's own file; null removes them.</summary>
    void SetConfig(string key, string? value, ConfigScope scope = ConfigScope.Local);
}
