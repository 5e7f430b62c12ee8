using ParallelCheckout.Checkout;
using ParallelCheckout.Commands.Switching;
using ParallelCheckout.Conversion;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;
using ParallelCheckout.Repository;
using ParallelCheckout.Search;
using ParallelCheckout.Search.Sources;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.Threading;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands;

/// <summary>Searches the work tree, the index or revisions.</summary>
internal static class Grep
{
    /// <summary>Returns whether anything was found.</summary>
    public static bool Run(
        Invocation invocation, IRepository repository, SearchOptions options, SearchScope scope, Stream output)
    {
        // To a script, the exit code of a refusal would say that nothing matched.
        Recovery.ThrowIfUnfinished(repository, FailureKind.Fatal);
        Attributes.RequireSupported(repository.Config);
        var query = new SearchQuery(options);
        var (revisions, paths) = Divide(invocation, repository, scope);
        var pathspec = Pathspec.Parse(
            paths, repository.Layout.Prefix, repository.Layout.WorkTree, PathspecDefault.StartFolder, scope.MaxDepth);
        RefuseContradictions(scope, revisions.Count);
        scope.Submodules ??= repository.Config.GetBool("submodule.recurse");

        using var top = new SearchedRepository(
            new Workspace(invocation, repository, NewPool(invocation, repository)), options.Unit);
        if (revisions.Count == 0 && !scope.Cached && !top.HasFiles)
        {
            throw CheckoutException.Fatal("There is no work tree here. Name a revision to search, such as HEAD.");
        }

        var tracked = new TrackedFiles(pathspec, scope);
        var targets = scope.Untracked ? FolderWalk.Files(top, pathspec, scope)
            : revisions.Count == 0 ? tracked.InIndex(top)
            : revisions.SelectMany(revision => tracked.InRevision(top, revision.Name, revision.Id));
        return options.MaxCount != 0 && new SearchRun(query, top.Workspace, output).Run(targets);
    }

    // checkout.workers has no say here.
    private static WorkerPool NewPool(Invocation invocation, IRepository repository)
    {
        long threads = invocation.Workers ?? repository.Config.GetInt("grep.threads") ?? 0;
        return threads < 0
            ? throw CheckoutException.Fatal(
                $"The number of threads is {threads}; give 1 or more, or 0 to let pcheckout choose.")
            : new WorkerPool(
                threads == 0 ? null : (int)Math.Min(threads, int.MaxValue),
                Storage.Probe(repository.Layout.Root),
                invocation.Cancellation);
    }

    private static void RefuseContradictions(SearchScope scope, int revisions)
    {
        string? fault = scope switch
        {
            { Cached: true, Untracked: true } => "--cached and --untracked cannot be used together.",
            { Untracked: true, Submodules: true } => "--untracked and --recurse-submodules cannot be used together.",
            { Cached: true } or { Untracked: true } when revisions > 0 =>
                "--cached and --untracked cannot be used with a revision.",
            { Untracked: false, ExcludeIgnored: not null } =>
                "--exclude-standard and --no-exclude-standard need --untracked.",
            _ => null,
        };
        if (fault is not null)
        {
            throw CheckoutException.Fatal(fault);
        }
    }

    /// <summary>
    /// Without "--", revisions end at the first operand that is none, and the rest must look like paths.
    /// </summary>
    private static (List<Revision> Revisions, string[] Paths) Divide(
        Invocation invocation, IRepository repository, SearchScope scope)
    {
        string[] operands = scope.Operands;
        int dashes = Array.IndexOf(operands, "--");
        List<Revision> revisions = [];
        foreach (string name in dashes < 0 ? operands : operands[..dashes])
        {
            var id = scope.Untracked && dashes < 0 ? default : repository.Resolve(name);
            if (id.IsNone)
            {
                break;
            }

            if (dashes < 0 && repository.Layout.WorkTree is not null)
            {
                CheckoutOperands.RefuseFileName(invocation, name);
            }

            revisions.Add(new Revision(name, id));
        }

        if (dashes >= 0)
        {
            return revisions.Count == dashes
                ? (revisions, operands[(dashes + 1)..])
                : throw CheckoutException.Fatal(
                    $"'{GitPath.From(operands[revisions.Count])}' is not a revision. Paths go after '--'.");
        }

        string[] paths = operands[revisions.Count..];
        bool IsSkipped(string path) => SkipList.Read(repository.Layout.GitDirectory)
            .Contains(new GitPath(PathspecParser.Resolve(repository.Layout.Prefix, path, path).Text));
        bool IsPath(string path) =>
            LooksLikePath(path, invocation.Directory, repository.Layout.Root) || IsSkipped(path);
        return Array.Find(paths, path => !IsPath(path)) is not { } stray
            ? (revisions, paths)
            : throw CheckoutException.Fatal(stray.StartsWith('-')
                ? $"The option '{GitPath.From(stray)}' must come before the pattern."
                : $"'{GitPath.From(stray)}' is neither a revision nor a path in the work tree. "
                    + "Put '--' before a path that is not on disk.");
    }

    private static bool LooksLikePath(string operand, string start, string top) => operand switch
    {
        ['-', ..] => false,
        _ when operand.AsSpan().ContainsAny("*?[") || operand.StartsWith(":(", StringComparison.Ordinal) => true,
        [':', '/', .. var path] => Path.Exists(Path.Combine(top, path)),
        [':', '!' or '^', .. var path] => Path.Exists(Path.Combine(start, path)),
        _ => Path.Exists(Path.Combine(start, operand)),
    };

    private sealed record Revision(string Name, ObjectId Id);
}
