using System.Text;

namespace ParallelCheckout.Naming;

internal enum PathCase
{
    Counts,
    Ignored,
}

/// <summary>
/// A dictionary by path. Its keys are strings because that code ships compiled with the runtime,
/// while a dictionary over <see cref="GitPath"/> is compiled anew at every start.
/// </summary>
internal sealed class PathMap<T>(PathCase pathCase = PathCase.Counts)
    where T : class
{
    private readonly Dictionary<string, T> items = [];

    public int Count => items.Count;

    public IReadOnlyCollection<T> Values => items.Values;

    /// <summary>Null when the path is not there.</summary>
    public T? Get(GitPath path) => items.Count > 0 && items.TryGetValue(Key(path), out var item) ? item : null;

    public bool Contains(GitPath path) => Get(path) is not null;

    public void Set(GitPath path, T item) => items[Key(path)] = item;

    /// <summary>Returns what the path then has: the earlier item, if there was one.</summary>
    public T GetOrAdd(GitPath path, T item) => items.TryAdd(Key(path), item) ? item : items[Key(path)];

    private string Key(GitPath path) =>
        pathCase == PathCase.Counts ? Encoding.Latin1.GetString(path.Span) : CaseFolding.Key(path.Span);
}
