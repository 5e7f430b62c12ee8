using ParallelCheckout.Objects;

namespace ParallelCheckout.Repository.History;

/// <summary>The questions that take a walk through commits.</summary>
internal interface IHistory
{
    ObjectId Resolve(string revision);

    IReadOnlyList<ObjectId> MergeBases(ObjectId first, ObjectId second);

    int CountUnheld(ObjectId commit, ObjectId alsoBy);

    (int Ahead, int Behind) Divergence(ObjectId ours, ObjectId theirs);
}
