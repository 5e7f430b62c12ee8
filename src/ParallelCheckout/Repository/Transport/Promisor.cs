using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Repository.Transport;

/// <summary>Gets the objects that a partial clone left out.</summary>
internal static class Promisor
{
    public static bool IsPartialClone(GitConfig config) => Remotes(config).Count > 0;

    /// <summary>
    /// Asks for all of them in one request. A tree comes with the trees below it, but not with its files.
    /// </summary>
    public static void Fetch(
        IRepository repository,
        IReadOnlyCollection<ObjectId> missing,
        Feedback feedback,
        CancellationToken cancellation)
    {
        string task = $"fetch {missing.Count} missing object(s) of this partial clone";
        if (GitConfig.IsVariableOn("GIT_NO_LAZY_FETCH"))
        {
            throw CheckoutException.Fatal($"cannot {task} while GIT_NO_LAZY_FETCH is set; unset it.");
        }

        string wanted = string.Concat(missing.Distinct().Select(id => $"{id}\n"));
        var remotes = Remotes(repository.Config);
        foreach (string remote in remotes)
        {
            // Telling the server what is here would make it leave out the very objects that are missing.
            var git = repository.Git(
                "-c", "fetch.negotiationAlgorithm=noop", "fetch", Downloads.Verbosity(feedback), "--no-tags",
                "--no-write-fetch-head", "--no-auto-gc", "--recurse-submodules=no", "--filter=blob:none", "--stdin",
                "--", remote);
            var result = ChildProcess.Run(git, wanted, feedback, cancellation);
            if (result.ExitCode == 0 || remote == remotes[^1])
            {
                result.OrThrow($"{task} from '{remote}'");
                return;
            }
        }
    }

    private static List<string> Remotes(GitConfig config)
    {
        var remotes = config.Subsections("remote")
            .FindAll(remote => config.GetBool($"remote.{remote}.promisor") == true
                || config.Get($"remote.{remote}.partialCloneFilter") is not null);
        if (config.Get("extensions.partialClone") is { } last)
        {
            remotes.Remove(last);
            remotes.Add(last);
        }

        return remotes;
    }
}
