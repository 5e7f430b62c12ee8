using ParallelCheckout.Objects;

namespace ParallelCheckout.Repository.Refs;

/// <summary>The record of the last fetch (git-fetch(1)).</summary>
internal static class FetchHead
{
    public const string Name = "FETCH_HEAD";

    /// <summary>The one object that the fetch marked for merging; none if it marked nothing.</summary>
    public static ObjectId ToMerge(IRepository repository)
    {
        // Each line is an id, a tab, "not-for-merge" or nothing, a tab and a description.
        var lines = (TextFiles.Read(Path.Join(repository.Layout.GitDirectory, Name)) ?? "")
            .Split('\n')
            .Select(line => line.Split('\t'));
        return lines.Where(fields => fields is [_, "", ..]).Select(fields => fields[0]).Distinct().ToList() switch
        {
            [] => default,
            [var only] => ObjectId.TryParse(only, out var id)
                ? id
                : throw CheckoutException.Fatal($"{Name} is damaged; fetch again."),
            _ => throw CheckoutException.Fatal(
                "Several branches were fetched for merging, and a fast-forward takes one. Name one, or use git."),
        };
    }
}
