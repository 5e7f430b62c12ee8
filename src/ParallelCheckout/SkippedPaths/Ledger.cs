using ParallelCheckout.Checkout;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.SkippedPaths;

/// <summary>
/// One operation's account of skipped paths. The list on disk grows before the index changes and shrinks after,
/// so that wherever the process dies, every mark of ours is on it.
/// </summary>
internal sealed class Ledger
{
    private readonly Workspace workspace;

    /// <summary>Null for an export, which has no index and so nothing to remember or guard.</summary>
    private readonly IRepository? repository;
    private readonly SkipMessages messages;
    private PathMap<Skip> stored;
    private CommitGuard.Place? guardPlace;

    private Ledger(Workspace workspace, IWorkTree files, IRepository? repository)
    {
        (this.workspace, this.repository) = (workspace, repository);
        Settings = new NameSettings(workspace, files);
        Previous = stored = repository is null ? new() : SkipList.Read(repository.Layout.GitDirectory);
        messages = new SkipMessages(workspace.Invocation.Feedback);
    }

    public NameSettings Settings { get; }

    /// <summary>The list as the operation found it.</summary>
    public PathMap<Skip> Previous { get; }

    /// <summary>What is skipped once the operation is done.</summary>
    public PathMap<Skip> Current { get; } = new();

    /// <summary>Once the operation is done.</summary>
    private bool IsSparse { get; init; }

    private bool NeedsGuard =>
        repository is not null
        && Current.Values.Any(skip => skip.Fault.IsInvalidName())
        && !CommitGuard.IsInstalled(repository);

    private CommitGuard.Place GuardPlace => guardPlace ??= CommitGuard.FindPlace(repository!);

    public static Ledger OfWorkTree(Workspace workspace, params IReadOnlyList<CommitStep> steps) =>
        new(workspace, workspace.WorkTree, workspace.Repository)
        {
            IsSparse = SparseSettings.IsSparseAfter(workspace.Repository.Config, steps)
        };

    public static Ledger OfExport(Workspace workspace, IWorkTree destination) => new(workspace, destination, null);

    /// <summary>
    /// In a sparse checkout git clears skip-worktree wherever a name exists, as a loser's seems to.
    /// Assume-unchanged stays. Setting sparse.expectFilesOutsideOfPatterns instead would make "git switch" write
    /// the loser over the winner.
    /// </summary>
    public EntryMarks MarksFor(Skip skip) => IsSparse && skip.Fault.IsCollision()
        ? EntryMarks.SkipWorktree | EntryMarks.AssumeUnchanged
        : EntryMarks.SkipWorktree;

    /// <summary>
    /// Takes over the listed paths that these entries have marked, for an operation that decides nothing about names.
    /// </summary>
    public void CarryOver(IndexEntry[] entries)
    {
        foreach (var skip in Previous.Values)
        {
            if (IsMarked(entries, skip.Path))
            {
                Current.Set(skip.Path, skip);
            }
        }
    }

    /// <summary>
    /// Ends the planning: refuses what the settings forbid, and marks the names that are written for git's sake alone.
    /// </summary>
    public void Close(Plan plan, List<Skip> editedLosers)
    {
        if (Current.Count == 0)
        {
            return;
        }

        var skips = Sorted(Current.Values);
        SkipMessages.RefuseEditedLosers(Sorted(editedLosers));
        SkipMessages.RefuseForbidden(skips.FindAll(Settings.Forbids), Settings);
        var unguarded = skips.FindAll(
            skip => skip.Fault.IsInvalidName() && skip.State != SkipState.Outside && IsNew(skip));
        if (Settings.Invalid == InvalidNames.Unset
            && unguarded.Count > 0
            && NeedsGuard
            && GuardPlace == CommitGuard.Place.None)
        {
            SkipMessages.RefuseUnguarded(unguarded);
        }

        foreach (var skip in skips)
        {
            if (skip.State == SkipState.Written
                && GitIndex.Find(plan.Entries, skip.Path) is >= 0 and int at
                && plan.Entries[at].Stage == 0)
            {
                plan.Entries[at].Marks |= EntryMarks.SkipWorktree;
            }
        }
    }

    /// <summary>
    /// Adds this operation's skips to the list. It comes before the journal, as <c>resume</c> reads the reasons here.
    /// </summary>
    public void Record()
    {
        if (Current.Count > 0)
        {
            Store([.. Previous.Values.Where(skip => !Current.Contains(skip.Path)), .. Current.Values]);
        }
    }

    /// <summary>The last step before these entries become the index.</summary>
    public void Secure(IndexEntry[] entries)
    {
        if (Current.Count == 0)
        {
            return;
        }

        Record();
        if (NeedsGuard)
        {
            CommitGuard.Install(repository!, GuardPlace);
            messages.Guard = GuardPlace;
        }

        // "git stash" and "git reset --hard" rewrite an assume-unchanged file whose stat data differs, here through
        // the winner's name.
        foreach (var skip in Current.Values)
        {
            if (IsSparse && skip.Fault.IsCollision() && GitIndex.Find(entries, skip.Path) is >= 0 and int at)
            {
                using var files = workspace.WorkTree.Fork();
                entries[at].Stat = files.Stat(skip.Holder).Stat;
            }
        }
    }

    /// <summary>
    /// Once the index and HEAD have changed: forgets the marks that are gone, and the guard with the last of them.
    /// </summary>
    public void Prune(IndexEntry[] entries)
    {
        if (stored.Count == 0)
        {
            return;
        }

        // An entry that git has dropped from the index needs the guard most of all.
        bool wasGuarded = stored.Values.Any(skip => skip.Fault.IsInvalidName());
        Store([.. stored.Values.Where(skip => Current.Contains(skip.Path) && IsMarked(entries, skip.Path)
            || (skip.Fault.IsInvalidName() && GitIndex.Find(entries, skip.Path) < 0 && IsInHead(skip.Path)))]);
        if (wasGuarded && !stored.Values.Any(skip => skip.Fault.IsInvalidName()))
        {
            CommitGuard.RemoveIfUnneeded(repository!);
        }
    }

    /// <summary>Reports every skip, and warns of those that are new or that the command was about.</summary>
    public void Report(Plan plan, CheckoutReport report)
    {
        if (Current.Count > 0)
        {
            var all = Sorted(Current.Values);
            var skips = all.FindAll(skip => skip.State != SkipState.Outside);
            report.Skipped = [.. skips.ConvertAll(skip => skip.ForReport()), .. report.Skipped];
            messages.Outside = all.Find(skip => skip.State == SkipState.Outside);
            messages.Warn(
                skips.FindAll(skip => IsNew(skip) || IsAskedFor(plan, skip.Path)), hasIndex: repository is not null);
        }

        if (Settings.Rules.WindowsNames && repository is not null)
        {
            LongPathAdvice.Give(workspace, plan);
        }
    }

    private static bool IsMarked(IndexEntry[] entries, GitPath path) =>
        GitIndex.Find(entries, path) is >= 0 and int at && entries[at].IsSkipped;

    private static bool IsAskedFor(Plan plan, GitPath path) => plan.Edits.IsWholeTree
        ? plan.Before.Find(path) is not (>= 0 and int old)
            || GitIndex.Find(plan.Entries, path) is not (>= 0 and int at)
            || plan.Before.Entries[old].Id != plan.Entries[at].Id
        : plan.Edits.Paths.AsSpan().BinarySearch(new EditOf(path)) >= 0;

    private static List<Skip> Sorted(IEnumerable<Skip> skips)
    {
        List<Skip> sorted = [.. skips];
        sorted.Sort((a, b) => a.Path.CompareTo(b.Path));
        return sorted;
    }

    private bool IsNew(Skip skip) =>
        Previous.Get(skip.Path) is not { State: not SkipState.Outside } known || known.Fault != skip.Fault;

    private bool IsInHead(GitPath path)
    {
        using var reader = workspace.Objects.NewReader();
        return TreeLookup.Find(reader, repository!.ReadHead().Commit, path).Exists;
    }

    private void Store(List<Skip> skips)
    {
        if (repository is not null
            && (skips.Count != stored.Count || !skips.TrueForAll(skip => skip == stored.Get(skip.Path))))
        {
            SkipList.Write(repository.Layout.GitDirectory, Sorted(skips));
            stored = new();
            skips.ForEach(skip => stored.Set(skip.Path, skip));
        }
    }

    private readonly struct EditOf(GitPath path) : IComparable<PathEdit>
    {
        public int CompareTo(PathEdit other) => path.CompareTo(other.Path);
    }
}
