using System.Text;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>Something untracked where the plan wants to write.</summary>
/// <param name="MustGo">False inside a folder that a submodule takes over as it is.</param>
internal sealed record Obstacle(GitPath Path, FileStatus Status, bool MustGo = true)
{
    /// <summary>The .git of another repository, whose history no ignore rule should give away.</summary>
    public bool IsRepository => Ascii.EqualsIgnoreCase(Path.Name, ".git"u8);
}

/// <summary>The untracked things in the way of the writes.</summary>
/// <param name="Found">Files, links and other repositories' .git, sorted by path.</param>
/// <param name="Folders">Folders that have to make way, once they are empty.</param>
internal sealed record Obstacles(List<Obstacle> Found, List<GitPath> Folders)
{
    public List<Obstacle> Files =>
        Found.FindAll(obstacle => obstacle.MustGo && obstacle.Status.Kind != FileKind.Folder);
}
