using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Submodules;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Submodules;

/// <summary>
/// Settles what an interrupted <c>submodule update</c> has left. That changes no superproject, so each submodule has
/// only its own journal, and several may be unfinished at once.
/// </summary>
internal static class SubmoduleRecovery
{
    /// <summary>Null if no submodule, at any depth, had anything unfinished.</summary>
    public static CheckoutReport? TrySettle(Workspace parent, Direction direction)
    {
        CheckoutReport? sum = null;
        var entries = parent.ReadIndex().Entries;
        var map = new Lazy<SubmoduleMap>(() => SubmoduleFolders.Map(parent, entries));
        string modules = SubmoduleFolders.StorePath(parent, SubmoduleMap.StoreFolder);
        foreach (var link in entries.Where(entry => entry.Mode == EntryMode.Submodule))
        {
            using var own = SubmoduleFolders.TryOpen(parent, link.Path);
            if (own is not null)
            {
                // A clone's early files are of a commit that only the update itself knows to be right.
                bool isEarly = Transaction.TryReadJournal(own.Repository) is { Header.IsProvisional: true };
                Add(link.Path, Recovery.TrySettle(own, isEarly ? Direction.Back : direction));
                Add(link.Path, TryDisconnectEmpty(parent, link.Path, own) ?? TrySettle(own, direction));
            }
            else if (!parent.Invocation.DryRun
                && Directory.Exists(modules)
                && map.Value.At(link.Path) is { Name: var name }
                && SubmoduleMap.IsSafeName(name))
            {
                SubmoduleStorage.RemoveUnused(Path.Join(modules, name));
            }
        }

        if (!parent.Invocation.DryRun)
        {
            GitLock.ClearLeftovers(modules, SearchOption.AllDirectories, parent.Repository.Config.Writing);
        }

        return sum;

        void Add(GitPath path, CheckoutReport? report)
        {
            if (report is not null)
            {
                (sum ??= new()).Include(path, report);
            }
        }
    }

    /// <summary>Git would take one that was cloned and never checked out for up to date, and leave it empty.</summary>
    private static CheckoutReport? TryDisconnectEmpty(Workspace parent, GitPath path, Workspace own)
    {
        var layout = own.Repository.Layout;
        string store = SubmoduleFolders.StoreName(parent, layout.GitDirectory);
        if (parent.Invocation.DryRun
            || File.Exists(layout.IndexFile)
            || Directory.EnumerateFileSystemEntries(layout.Root).Skip(1).Any()
            || !store.StartsWith(SubmoduleMap.StoreFolder + "/", StringComparison.Ordinal))
        {
            return null;
        }

        SubmoduleFolders.Disconnect(parent, path, store);
        parent.Invocation.Feedback.Warn(
            $"the submodule '{path}' is downloaded and still empty; 'pcheckout submodule update' fills it.");
        return new CheckoutReport();
    }
}
