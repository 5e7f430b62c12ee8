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
        // Each line is an id, a tab, "not-for-merge" or nothing, a tab and a description.
        var lines = (TextFiles.Read(Path.Join(repository.Layout.GitDirectory, Name)) ?? "")
            .Split('\n')
            .Select(line => line.Split('\t', 3));
        return lines.Where(fields => fields is [_, "", _]).DistinctBy(fields => fields[0]).ToList() switch
        {
            [] => null,
            [var only] => ObjectId.TryParse(only[0], out var id)
                ? (id, only[2])
                : throw CheckoutException.Fatal($"{Name} is damaged; fetch again."),
            _ => throw CheckoutException.Unsupported(
                "Several branches were fetched for merging, and pcheckout merges one. Name one, or use git."),
        };
    }
}
