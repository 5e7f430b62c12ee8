namespace ParallelCheckout.Repository.Transport;

/// <summary>
/// An option of <c>git clone</c> or <c>git fetch</c> by its long name, such as "--depth". A flag has no value.
/// </summary>
internal sealed record TransportOption(string Name, string? Value = null)
{
    public string Argument => Value is null ? Name : $"{Name}={Value}";
}

/// <summary>What to download, and how.</summary>
internal sealed record CloneSource(string Url, IReadOnlyList<TransportOption> Options)
{
    /// <summary>
    /// Then the URL comes from a repository's content and not from the user, so protocol.allow is stricter with it;
    /// and git shows no progress, as several run at once.
    /// </summary>
    public bool IsForSubmodule { get; init; }

    /// <summary>Whether this is the second try that <see cref="UnheldHeadException"/> calls for.</summary>
    public bool IsDetached { get; init; }

    public bool IsBare => Has("--bare") || Has("--mirror");

    public bool IsSingleBranch =>
        Options.LastOrDefault(given => given.Name is "--single-branch" or "--no-single-branch") is { } chosen
            ? chosen.Name == "--single-branch"
            : Has("--depth") || Has("--shallow-since") || Has("--shallow-exclude");

    public bool Has(string option) => Options.Any(given => given.Name == option);

    public string? Value(string option) => Options.LastOrDefault(given => given.Name == option)?.Value;
}
