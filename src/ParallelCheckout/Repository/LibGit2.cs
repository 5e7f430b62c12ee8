using LibGit2Sharp;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Repository;

/// <summary>
/// The way into LibGit2Sharp. Its first use in a process costs about 50 ms, so a plain switch never comes here.
/// </summary>
internal static class LibGit2
{
    static LibGit2()
    {
        // A guest leaves these to its host.
        if (Host.IsOurs)
        {
            if (Shim.FindLibGit2() is { } library)
            {
                GlobalSettings.NativeLibraryPath = Path.GetDirectoryName(library);
            }

            // Both were checked by git's rules when the repository was opened.
            GlobalSettings.SetOwnerValidation(false);
            GlobalSettings.SetExtensions(RepositoryFormat.KnownExtensions);
        }
    }

    /// <summary>Runs the action, and reports a failure as "cannot <paramref name="task"/>".</summary>
    public static T Try<T>(string task, Func<T> action)
    {
        try
        {
            return action();
        }
        catch (LibGit2SharpException e)
        {
            throw CheckoutException.Fatal($"cannot {task}: {e.Message}", e);
        }
    }

    public static T With<T>(string gitDirectory, string task, Func<LibGit2Sharp.Repository, T> action) =>
        Try(task, () =>
        {
            using var repository = new LibGit2Sharp.Repository(gitDirectory);
            return action(repository);
        });
}
