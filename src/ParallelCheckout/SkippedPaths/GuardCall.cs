using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.SkippedPaths;

/// <summary>
/// The guard's rules: the answer to one call of a hook. When git drops an entry it keeps the folder's cache tree,
/// whose count then swallows the entry after the folder, so a neighbour is at risk as well as the path itself.
/// </summary>
internal sealed class GuardCall(Workspace workspace)
{
    public const string Flag = "--guard";

    /// <summary>The exit code of a refusal. Any other failure leaves the answer to the script.</summary>
    public const int Refused = 3;

    private const string OnPurpose =
        $"To delete one on purpose, 'git rm -f --cached --sparse' it and commit "
        + $"with {CommitGuard.ReleaseVariable}=1 set.";

    private readonly IRepository repository = workspace.Repository;
    private readonly PathMap<Skip> list = SkipList.Read(workspace.Repository.Layout.GitDirectory);
    private readonly GitIndex index = workspace.ReadIndex();

    private IEnumerable<Skip> Invalid => list.Values.Where(skip => skip.Fault.IsInvalidName());

    private bool LacksAnEntry => Invalid.Any(skip => index.Find(skip.Path) < 0);

    /// <param name="words">Who calls, the hook's name, and its arguments or the ref and id that it was given.</param>
    public static int Run(string directory, string[] words, Stream error)
    {
        try
        {
            string? answer = Answer(new Invocation { Directory = directory }, words);
            bool refuses = answer is not null && words[1] != HookFiles.IndexHook;
            string label = refuses ? "error" : "warning";
            error.Write(Encoding.UTF8.GetBytes(answer is null ? "" : $"{label}: {answer}\n"));
            return refuses ? Refused : 0;
        }
        catch (Exception failure) when (failure is CheckoutException or IOException or UnauthorizedAccessException)
        {
            error.Write(Encoding.UTF8.GetBytes($"warning: pcheckout's guard failed: {failure.Message}\n"));
            return (int)FailureKind.Fatal;
        }
    }

    private static string? Answer(Invocation invocation, string[] words)
    {
        var repository = Repositories.Open(invocation);
        if (repository.Layout.WorkTree is null
            || !CommitGuard.IsWanted(repository)
            || (words is ["config", var hook, ..] && HookFiles.Has(repository, hook)))
        {
            return null;
        }

        using var workspace = new Workspace(invocation, repository);
        var call = new GuardCall(workspace);
        switch (words)
        {
            case [_, HookFiles.IndexHook, ..]:
                call.MendIndexes();
                call.NoteStaged();

                // Git looks for the commit's hook only later, so this is in time for a merge that has just begun.
                CommitGuard.Renew(repository, feedback: null);
                return words is [_, _, "1", ..] ? call.FindAutostash() : null;
            case [_, HookFiles.RefHook, RefNames.Stash, var id]:
                return call.JudgeStash(ObjectId.Parse(id));
            case [_, HookFiles.RefHook, "ORIG_HEAD" or "MERGE_AUTOSTASH", _]:
                return call.JudgeMerge(isAutostash: words[2] != "ORIG_HEAD");
            case [_, HookFiles.RefHook, ..]:
                // A move of the branch alone, as by "reset --soft", changes what counts as staged.
                call.NoteStaged();
                return null;
            default:
                return call.JudgeCommit();
        }
    }

    private static string Lines(IEnumerable<GitPath> paths) => string.Concat(paths.Select(path => $"\n    {path}"));

    private string? JudgeCommit()
    {
        if (LacksAnEntry && index.IsMiscounted())
        {
            return "git has dropped paths that pcheckout skipped, so this commit would be wrong about their neighbours:"
                + Lines(Invalid.Select(skip => skip.Path).Where(path => index.Find(path) < 0))
                + $"\nRun 'pcheckout doctor --fix' and commit again.\n{OnPurpose}";
        }

        // A commit of some paths is built from HEAD in an index of its own, and rightly lacks what else is staged.
        bool isPartial = Path.GetFileName(repository.Layout.IndexFile).Split('-') is ["next", "index", _];
        var lines = MissingEntries.Watched(workspace, index, list)
            .Select(skip => isPartial ? skip with { Staged = null } : skip);
        var intent = CommitGuard.AllowsDeleting ? Intent.Remove : Intent.Unknown;
        var missing = new MissingEntries(workspace, index, lines, intent);
        if (missing.Dropped.Count > 0)
        {
            return "this commit would delete paths that pcheckout skipped. Git and IDEs drop such names unasked:"
                + Lines(missing.Dropped.Select(file => file.Skip.Path))
                + $"\nTo keep them, run 'pcheckout doctor --fix' and commit again.\n{OnPurpose}";
        }

        Store([.. missing.Meant, .. MissingEntries.RemovedWinners(workspace, index, list)]);
        return null;
    }

    /// <summary>The ref moves before git cleans the work tree.</summary>
    private string? JudgeStash(ObjectId stash)
    {
        // Packing the refs names the newest stash again, and a stash made elsewhere says nothing of these files.
        if (stash == repository.ReadRef(RefNames.Stash)
            || !GitDropsNames()
            || workspace.Reader.FirstParent(stash) != repository.ReadHead().Commit)
        {
            return null;
        }

        var inStash = new TreeFiles(workspace.Reader, stash);
        List<GitPath> lost =
        [
            .. new MissingEntries(workspace, index, Invalid).Dropped
                .Select(file => file.Skip.Path)
                .Where(path => !inStash[path].Exists),
            .. index.Entries
                .Where(entry => !inStash[entry.Path].Exists && !entry.Has(EntryMarks.IntentToAdd))
                .Where(entry => entry.IsSkipped
                    || workspace.WorkTree.Stat(entry.Path).Kind is FileKind.File or FileKind.Link)
                .Select(entry => entry.Path),
        ];
        return lost.Count == 0
            ? null
            : $"git has dropped a path that pcheckout skipped, and this stash would lose:{Lines(lost)}\n"
                + "Your changes are still in place. Use 'pcheckout stash', or commit them.";
    }

    /// <summary>Such a merge stashes the changes, cleans them away, and then fails to bring them back.</summary>
    private string? JudgeMerge(bool isAutostash)
    {
        var head = repository.ReadHead().Commit;
        bool HasStaged() => !head.IsNone && TrackedChanges.Staged(workspace, index, workspace.TreeOf(head)).Length > 0;
        return GitDropsNames() && (isAutostash || (!LacksAnEntry && !index.HasUnmerged && HasStaged()))
            ? "beside a path that pcheckout skipped, this merge could lose your local changes.\n"
                + "They are still in place. Use 'pcheckout merge' or 'pcheckout pull', or commit them first."
            : null;
    }

    /// <summary>
    /// A merge and an autostash put local changes in a stash that no ref ever names, and then clean the work tree, so
    /// there is no time to refuse: the miscount must not happen. The real index does not get its entries back here,
    /// since the git that is running would not see them, and its commit would then pass for whole.
    /// </summary>
    private void MendIndexes()
    {
        // Git builds a stash in a copy of the index.
        string file = repository.Layout.IndexFile;
        var copies = Directory.GetFiles(Path.GetDirectoryName(file)!, $"{Path.GetFileName(file)}.stash.*");
        foreach (string name in copies.Where(name => char.IsAsciiDigit(name[^1])))
        {
            var copy = IndexReader.Read(name, repository.Format, () => workspace.Objects);
            IndexEntry[] lost =
                [.. index.Entries.Where(entry => list.Contains(entry.Path) && copy.Find(entry.Path) < 0)];
            if (copy.Exists && lost.Length > 0)
            {
                Rewrite(name, copy, [.. copy.Entries.Concat(lost).OrderBy(entry => entry.Path)]);
            }
        }

        if (LacksAnEntry && index.IsMiscounted())
        {
            Rewrite(file, index, index.Entries);
        }
    }

    /// <summary>Leaves out the cache tree. It keeps the file's time, by which git tells what to read again.</summary>
    private void Rewrite(string file, GitIndex old, IndexEntry[] entries)
    {
        // Git may hold the lock still, or an unfinished operation, whose lock must stay.
        if (File.Exists(file + GitLock.Suffix))
        {
            return;
        }

        using var locked = GitLock.Take(file, repository.Config.Writing);
        using var content = new MemoryStream();
        if (IndexFile.Read(file, repository.Format)?.Written == old.Written)
        {
            IndexWriter.Write(content, entries, null, old, ResolveUndo.Keep, repository.Config, repository.Format);
            locked.Stage(content.ToArray(), Flushed.Index);
            File.SetLastWriteTimeUtc(GitLock.DraftOf(file), File.GetLastWriteTimeUtc(file));
            locked.Commit();
        }
    }

    /// <summary>An older git fails right after making one, and leaves it in a file that nothing reads again.</summary>
    private string? FindAutostash()
    {
        string? Read(string name) => StateFiles.Read(repository, name)?.TrimEnd();
        return LacksAnEntry
            && (Read("MERGE_HEAD") ?? Read("rebase-merge/onto") ?? Read("rebase-apply/onto")) is null
            && (Read("MERGE_AUTOSTASH") ?? Read("rebase-merge/autostash") ?? Read("rebase-apply/autostash")) is { } id
                ? "git has dropped a path that pcheckout skipped. If it stops without your local changes, "
                    + $"'pcheckout stash apply {id}' brings them back."
                : null;
    }

    private void NoteStaged()
    {
        if (HostPaths.Same(repository.Layout.IndexFile, Path.Join(repository.Layout.GitDirectory, "index")))
        {
            Store(SkipListUpdate.StagedNews(workspace, list.Values, index.Entries));
        }
    }

    private void Store(List<Skip> lines)
    {
        if (lines.Count > 0)
        {
            lines.ForEach(line => list.Set(line.Path, line));
            SkipList.Write(repository.Layout.GitDirectory, Skip.Sorted(list.Values), repository.Config.Writing);
        }
    }

    /// <summary>A git that can hold every name leaves one out only when it is asked to.</summary>
    private bool GitDropsNames()
    {
        var rules = new NameRules
        {
            ProtectNtfs = repository.Config.GetBool("core.protectNTFS") ?? true,
            ProtectHfs = repository.Config.GetBool("core.protectHFS") ?? OperatingSystem.IsMacOS(),
        };
        return Invalid.Any(skip => skip.State != SkipState.Released
            && ((OperatingSystem.IsWindows() && rules.ProtectNtfs && skip.Fault <= NameFault.ForbiddenCharacter)
                || PathSafety.Fault(skip.Path, EntryMode.File, rules) is not null));
    }
}
