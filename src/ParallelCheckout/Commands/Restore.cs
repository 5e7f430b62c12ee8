using ParallelCheckout.Checkout;
using ParallelCheckout.Checkout.Submodules;
using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.Index;
using ParallelCheckout.Patterns;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands;

/// <summary><c>restore</c>, and <c>checkout</c> with paths.</summary>
internal static class Restore
{
    /// <summary>Restores from a revision or tree, or with a null <paramref name="source"/> from the index.</summary>
    /// <param name="mayBeRevision">
    /// Whether the only pathspec was first tried as a revision, and so may be a mistyped one.
    /// </param>
    public static Route<CheckoutReport> Choose(
        Workspace workspace, string? source, string[] pathspecs, PathRules rules, bool mayBeRevision = false)
    {
        bool isPlain = source is null && !rules.IgnoreUnmerged;
        if (rules.Side == ConflictSide.None ? rules.Merges && !isPlain : rules.Merges || !isPlain)
        {
            return CheckoutException.Fatal(
                "--ours, --theirs and --merge settle a conflict in the index, so they cannot be used together, or with "
                + "a revision, --staged, --force or --ignore-unmerged.");
        }

        Pathspec.RequireSupported(pathspecs);
        return rules.Merges && ObjectMerge.WhyGits(workspace.Repository) is { } oldGit
            ? oldGit
            : Route.Ours(() => Run(workspace, source, pathspecs, rules, mayBeRevision));
    }

    private static CheckoutReport Run(
        Workspace workspace, string? source, string[] pathspecs, PathRules rules, bool mayBeRevision)
    {
        var repository = workspace.Repository;
        var pathspec = Pathspec.Parse(pathspecs, repository.Layout.Prefix, repository.Layout.WorkTree);
        using var operation = Operation.Begin(workspace, $"restore from {source ?? "the index"}");
        var origin = source is null ? null : OriginOf(workspace, source);
        var files = origin is null ? null : workspace.ListTree(workspace.Reader.PeelToTree(origin.Treeish));
        var plan = new PathspecEdits(operation.Index, files, pathspec, pathspecs.Length, rules);
        var conflicts = rules.Merges ? ConflictRestore.Edits(workspace, operation.Index, pathspec, plan, rules) : [];
        RefuseSkipped(repository, operation.Index, pathspec, plan.Hits);
        RefuseUnmatched(
            pathspecs, plan.Hits, source ?? (mayBeRevision ? "the index, and no branch, tag or commit," : "the index"));
        string unmerged = string.Concat(plan.Unmerged.Select(path => $"\n\t{path}"));
        if (unmerged.Length > 0 && !rules.IgnoreUnmerged)
        {
            throw CheckoutException.Refused($"These paths have conflicts, and no version to write:{unmerged}\n"
                + "Choose a side that has them with --ours or --theirs, or name a revision.");
        }

        if (unmerged.Length > 0 && workspace.Invocation.Feedback.ShowsNotes)
        {
            workspace.Invocation.Feedback.Warn($"These paths have conflicts and stay as they are:{unmerged}");
        }

        var edits = plan.ToEdits();
        return operation.Run(
            edits with { Paths = EditSequence.Join(edits.Paths, conflicts), Origin = origin },
            [PostCheckout.OfPaths(repository, repository.ReadHead().Commit), .. SubmoduleUpdate.Wanted(workspace)]);
    }

    /// <summary>A pathspec that selects nothing is probably mistyped, so nothing is done.</summary>
    public static void RefuseUnmatched(string[] pathspecs, bool[] hits, string source)
    {
        if (Array.IndexOf(hits, false) >= 0)
        {
            var lines = pathspecs.Where((_, i) => !hits[i])
                .Select(text => $"{GitPhrases.NoSuchPath(text)}\n");
            throw CheckoutException.Refused(
                $"{string.Concat(lines)}Nothing in {source} has such a name. Check the spelling.");
        }
    }

    private static ContentOrigin OriginOf(Workspace workspace, string source)
    {
        var id = Revisions.Known(Revisions.Find(workspace.Repository, source), source);
        workspace.Reader.PeelTags(ref id);
        return new ContentOrigin(source, id);
    }

    /// <summary>Tells a pathspec that selects only marked entries from a mistyped one.</summary>
    private static void RefuseSkipped(IRepository repository, GitIndex index, Pathspec pathspec, bool[] hits)
    {
        if (Array.IndexOf(hits, false) < 0)
        {
            return;
        }

        List<GitPath> marked = [];
        foreach (var entry in index.Entries.Where(entry => entry.IsSkipped))
        {
            bool[] withEntry = [.. hits];
            if (pathspec.Matches(entry.Path, withEntry, entry.Mode) && !withEntry.SequenceEqual(hits))
            {
                marked.Add(entry.Path);
            }
        }

        SkipMessages.RefuseRestore(marked, SkipList.Read(repository.Layout.GitDirectory));
    }
}
