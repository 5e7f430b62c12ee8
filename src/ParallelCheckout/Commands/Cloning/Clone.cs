using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.Repository.Transport;

namespace ParallelCheckout.Commands.Cloning;

/// <param name="Directory">Null takes the name from the URL.</param>
internal sealed record CloneRequest(CloneSource Source, string? Directory)
{
    public bool ChecksOut { get; init; } = true;

    /// <summary>Whether to start with only the files at the top.</summary>
    public bool IsSparse { get; init; }

    /// <summary>Null leaves the submodules as empty folders.</summary>
    public SubmoduleRequest? Submodules { get; init; }
}

/// <summary><c>clone</c>: a download without files, then a checkout.</summary>
internal static class Clone
{
    public static CheckoutReport Run(Invocation invocation, CloneRequest request) => UnheldHeadException.Retry(
        request.Source, invocation, source => Try(invocation, request with { Source = source }));

    private static CheckoutReport Try(Invocation invocation, CloneRequest request)
    {
        var source = request.Source;
        if (source.IsBare && (request.IsSparse || request.Submodules is not null))
        {
            throw CheckoutException.Fatal(
                "A bare clone has no files, so --sparse and --recurse-submodules do not go with it.");
        }

        string name = request.Directory ?? (Urls.FolderName(source.Url) is { Length: > 0 } guessed and not ("." or "..")
            ? guessed + (source.IsBare ? ".git" : "")
            : throw CheckoutException.Fatal(
                $"'{Urls.Anonymous(source.Url)}' suggests no name for the clone; give a folder after it."));
        string destination = HostPaths.Real(Path.Combine(invocation.Directory, name));
        NewFolder.RequireFree(destination);

        // What a checkout would write is known only after a download, so a dry run makes one and throws it away.
        using var folder = invocation.DryRun ? NewFolder.Temporary() : new NewFolder(destination);

        // Git cannot remove its own folder after a failure while we have files open there.
        string apart = Path.GetFullPath(source.Value("--separate-git-dir") ?? ".", invocation.Directory);
        using var store = Path.Exists(apart) || invocation.DryRun ? null : NewFolder.JustMade(apart);
        var options = source.Options.Where(option => !invocation.DryRun || option.Name != "--separate-git-dir");
        if (!invocation.Feedback.ShowsProgress || Programs.Find("git") is null)
        {
            // Otherwise git says it.
            invocation.Feedback.Note($"Cloning into '{name}'...");
        }

        using var clone = new OnePassClone(source with { Options = [.. options] }, folder.Path, invocation);
        Configure(clone.Open(), request);
        bool checksOut = request.ChecksOut && !source.IsBare;
        var report = Kept(clone, "pcheckout reset --hard", () => clone.Run(checksOut ? null : default(ObjectId), _ =>
        {
            if (!invocation.DryRun)
            {
                folder.Keep();
                store?.Keep();
            }

            return checksOut ? default(ObjectId) : null;
        }));
        if (request.Submodules is { } submodules && checksOut && !invocation.DryRun)
        {
            const string Retry = "pcheckout submodule update --init --recursive";
            Kept(clone, Retry, () => SubmoduleCheckout.Run(clone.Whole!, submodules, report));
        }

        new UnheldRefs(clone.Open(), invocation).CompleteClone(source);
        return report;
    }

    private static void Configure(IRepository repository, CloneRequest request)
    {
        if (request.Submodules is not null)
        {
            repository.SetConfig("submodule.active", ".");
            if (repository.Config.GetBool("submodule.stickyRecursiveClone") == true)
            {
                repository.SetConfig("submodule.recurse", "true");
            }
        }

        if (request.IsSparse)
        {
            byte[] topLevel = new Cone([], ignoreCase: false).ToFile();
            WriteStateFile.FromCurrent(repository, SparseSettings.FileName, topLevel).Take(repository);
            SparseSettings.SetMode(repository, SparseMode.Cone);
        }
    }

    /// <summary>As in git, a download is too dear to throw away because what follows it fails.</summary>
    private static CheckoutReport Kept(OnePassClone clone, string retry, Func<CheckoutReport> step)
    {
        try
        {
            return step();
        }
        catch (CheckoutException failure) when (clone.Whole?.Invocation is { DryRun: false } invocation)
        {
            string advice = failure.IsAboutRevision
                ? "Name another revision there with 'pcheckout checkout --force REVISION'."
                : $"Once that is put right, run '{retry}' there.";
            throw new CheckoutException(
                failure.Kind,
                $"{failure.Message}\nThe download is kept in '{invocation.Directory}'. {advice}",
                failure);
        }
    }
}
