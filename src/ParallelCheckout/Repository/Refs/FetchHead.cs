using ParallelCheckout.Objects;

namespace ParallelCheckout.Repository.Refs;

/// <summary>The record of the last fetch (git-fetch(1)).</summary>
internal static class FetchHead
{
    public const string Name = "FETCH_HEAD";

    /// <summary>
    /// The one object that the fetch marked for merging, and its description; null if it marked none.
    /// </summary>
    public static (ObjectId Id, string Source)? ToMerge(IRepository repository)
    {
        return Lines(repository).Where(fields => fields is [_, "", _]).DistinctBy(fields => fields[0]).ToList() switch
        {
            [] => null,
            [var only] => ObjectId.TryParse(only[0], out var id)
                ? (id, only[2])
                : throw CheckoutException.Fatal($"{Name} is damaged; fetch again."),
            _ => throw CheckoutException.Unsupported(
                "Several branches were fetched for merging, and pcheckout merges one. Name one, or use git."),
        };
    }

    /// <summary>The branches and tags, by their names on the remote.</summary>
    public static List<Ref> Refs(IRepository repository) =>
    [
        .. Lines(repository)
            .Select(fields => fields[^1].Split(' ') is [var kind and ("branch" or "tag"), ['\'', .. var name, '\''], ..]
                && ObjectId.TryParse(fields[0], out var id)
                    ? new Ref((kind == "tag" ? RefNames.Tags : RefNames.Heads) + name, id)
                    : null)
            .OfType<Ref>(),
    ];

    /// <summary>Each is an id, "not-for-merge" or nothing, and a description.</summary>
    private static IEnumerable<string[]> Lines(IRepository repository) =>
        (TextFiles.Read(Path.Join(repository.Layout.GitDirectory, Name)) ?? "")
            .Split('\n')
            .Select(line => line.Split('\t', 3));
}
