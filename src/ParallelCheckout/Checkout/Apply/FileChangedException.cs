using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>A file changed between the survey and its removal, so it is the user's work.</summary>
internal sealed class FileChangedException(GitPath path)
    : IOException($"'{path}' was changed by another program meanwhile, so it stays. {Cure}")
{
    public const string Cure = "Commit or stash it first.";

    public GitPath Path { get; } = path;

    /// <summary>
    /// The change time does not count, as removing one hard link to a file changes it for the others. A file that has
    /// gone holds no work.
    /// </summary>
    public static void ThrowIfChanged(GitPath path, in FileStatus seen, in FileStatus now)
    {
        bool isSame = now.Kind == seen.Kind
            && now.Length == seen.Length
            && now.Stat.Modified == seen.Stat.Modified
            && now.Stat.Inode == seen.Stat.Inode;
        if (now.Exists && !isSame)
        {
            throw new FileChangedException(path);
        }
    }
}
