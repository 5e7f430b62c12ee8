namespace ParallelCheckout.Search.Sources;

/// <summary>Which files to search.</summary>
internal sealed class SearchScope
{
    /// <summary>Revisions, then pathspecs, with or without "--" between them.</summary>
    public string[] Operands { get; set; } = [];

    public bool Cached { get; set; }

    public bool Untracked { get; set; }

    /// <summary>
    /// Whether ignored files are left out of <see cref="Untracked"/>; null for the default, which is that they are.
    /// </summary>
    public bool? ExcludeIgnored { get; set; }

    /// <summary>Null leaves it to <c>submodule.recurse</c>.</summary>
    public bool? Submodules { get; set; }

    /// <summary>Negative for no limit.</summary>
    public int MaxDepth { get; set; } = -1;
}
