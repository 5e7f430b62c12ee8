using System.Collections;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>Some of a plan's targets in the form that conversion takes, without a copy.</summary>
internal sealed class FileList(PathWork[] work, int[] items) : IReadOnlyList<(GitPath Path, ObjectId Id)>
{
    public int Count => items.Length;

    public (GitPath Path, ObjectId Id) this[int index] =>
        (work[items[index]].Path, work[items[index]].Target.Id);

    public IEnumerator<(GitPath Path, ObjectId Id)> GetEnumerator()
    {
        for (int i = 0; i < items.Length; i++)
        {
            yield return this[i];
        }
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}
