using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Commands.Merging;

/// <param name="Date">Seconds since 1970 and a zone, as a commit holds them.</param>
internal sealed record Author(string Name, string Email, string Date)
{
    /// <summary>The variables that make git take this author.</summary>
    public (string Name, string Value)[] Variables =>
        [("GIT_AUTHOR_NAME", Name), ("GIT_AUTHOR_EMAIL", Email), ("GIT_AUTHOR_DATE", $"@{Date}")];
}

/// <param name="Message">Stored as it is.</param>
internal sealed record NewCommit(ObjectId Tree, IReadOnlyList<ObjectId> Parents, string Message)
{
    /// <summary>Null for the user, now.</summary>
    public Author? Author { get; init; }

    /// <summary>Empty for the user's own key; null for no signature.</summary>
    public string? SigningKey { get; init; }

    /// <summary>Settings for this commit alone, as <c>-c</c> takes them.</summary>
    public IReadOnlyList<string> Settings { get; init; } = [];
}

/// <summary>Has git make commits, since it knows who the user is and how to sign.</summary>
internal static class Commits
{
    /// <summary>Writes the object, and moves no ref.</summary>
    public static ObjectId Make(IRepository repository, NewCommit commit)
    {
        var git = repository.Git(
        [
            .. commit.Settings.SelectMany(setting => new[] { "-c", setting }),
            "commit-tree",
            SigningOption(commit.SigningKey),
            .. commit.Parents.SelectMany(parent => new[] { "-p", parent.ToString() }),
            commit.Tree.ToString(),
        ]);
        foreach (var (name, value) in commit.Author?.Variables ?? [])
        {
            git.Environment[name] = value;
        }

        return ObjectId.Parse(ChildProcess.Run(git, commit.Message).OrThrow("make a commit").Output.TrimEnd());
    }

    public static string SigningOption(string? key) => key is null ? "--no-gpg-sign" : $"-S{key}";
}
