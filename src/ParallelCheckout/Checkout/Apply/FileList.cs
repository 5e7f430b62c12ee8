using System.Collections;
using ParallelCheckout.Objects;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>Some of a site's targets in the form that conversion takes, without a copy.</summary>
internal sealed class FileList(Site site, int[] items) : IReadOnlyList<(GitPath Path, ObjectId Id)>
{
    public int Count => items.Length;

    public (GitPath Path, ObjectId Id) this[int index] =>
        (site.Work[items[index]].Path, site.Work[items[index]].Target.Id);

    public IEnumerator<(GitPath Path, ObjectId Id)> GetEnumerator()
    {
        for (int i = 0; i < items.Length; i++)
        {
            yield return this[i];
        }
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}
