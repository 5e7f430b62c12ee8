namespace ParallelCheckout.Repository;

/// <summary>Where the parts of a repository are. Paths are absolute, and the first three hold no symlink.</summary>
/// <param name="GitDirectory">Holds what belongs to this work tree alone, such as HEAD.</param>
/// <param name="CommonDirectory">Holds what all work trees share.</param>
/// <param name="WorkTree">Null in a bare repository, and when the command started inside the git directory.</param>
/// <param name="Prefix">The folder that the command started in, relative to the work tree.</param>
internal sealed record RepositoryLayout(
    string GitDirectory,
    string CommonDirectory,
    string? WorkTree,
    string ObjectsDirectory,
    string IndexFile,
    GitPath Prefix)
{
    /// <summary>Whether a program that starts in the work tree is told where this repository is.</summary>
    public bool IsExplicit { get; init; }

    /// <summary>The folder of the work tree that the user stands in, whatever -C says. It is never removed.</summary>
    public GitPath ShellFolder { get; init; }

    /// <summary>Where hooks and filters start.</summary>
    public string Root => WorkTree ?? GitDirectory;
}
