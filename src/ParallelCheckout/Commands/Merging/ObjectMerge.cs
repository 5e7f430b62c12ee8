using System.Diagnostics;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Merging;

/// <summary>Has <c>git merge-tree</c> merge in objects alone, with git's renames, drivers and settings.</summary>
internal sealed class ObjectMerge(Workspace workspace)
{
    /// <summary>The first git whose merge-tree takes strategy options, and trees for sides.</summary>
    private static readonly Version OldestGit = new(2, 45);

    /// <summary>The first whose <c>--stdin</c> answers a line before it has read them all.</summary>
    private static readonly Version OldestServer = new(2, 49);

    /// <summary>As <c>-X</c> takes them.</summary>
    public IReadOnlyList<string> StrategyOptions { get; init; } = [];

    /// <summary>In place of merge.conflictStyle.</summary>
    public string? ConflictStyle { get; init; }

    /// <summary>The tree that would be checked out by now, for its attributes; none for those of the files.</summary>
    public ObjectId AttributeSource { get; init; }

    /// <summary>Null unless this git is too old to merge for us. Asking starts it, once for a repository.</summary>
    public static CheckoutException? WhyGits(IRepository repository) =>
        repository.GitVersion() is { } installed && installed < OldestGit
            ? CheckoutException.Unsupported(
                $"merging needs git {OldestGit} or later, and this is git {installed}. Update git, or use it for this.")
            : null;

    /// <summary>The programs that attributes can name to merge a file.</summary>
    public static IEnumerable<(string Key, string Command)> Drivers(GitConfig config) =>
        from name in config.Subsections("merge")
        let key = $"merge.{name}.driver"
        where config.Get(key) is not null
        select (key, config.Get(key));

    /// <summary>Merges two commits over all of their merge bases, of which there may be none.</summary>
    public MergeResult Commits(MergeSide ours, MergeSide theirs)
    {
        var repository = workspace.Repository;

        // A label that is a revision spares the rewriting of every file that has conflicts.
        bool IsRevision(MergeSide side) => side.Label == side.Id.ToString()
            || (side.Label[0] != '-' && repository.Refs is FileRefs && repository.FindRef(side.Label)?.Id == side.Id);
        if (IsRevision(ours) && IsRevision(theirs))
        {
            var merged = RunAlone(["--allow-unrelated-histories", ours.Label, theirs.Label], null, AttributeSource);
            if (IsRevision(ours) && IsRevision(theirs))
            {
                return merged with { Theirs = theirs.Id };
            }
        }

        var labels = new ConflictLabels(workspace, null, ours, theirs);
        return labels.Apply(RunAlone(["--allow-unrelated-histories", .. labels.SideWords], labels, AttributeSource));
    }

    public MergeResult Trees(MergeSide ancestor, MergeSide ours, MergeSide theirs)
    {
        using var objects = new NewObjects(workspace.Objects);
        if (WithoutGit(objects, ancestor.Id, ours.Id, theirs.Id) is not { } merged)
        {
            return Trees(ancestor, ours, theirs, server: null);
        }

        objects.StoreAll();
        return merged;
    }

    /// <summary>Null unless the merge is one-sided. An option can shift a tree, and then even that differs.</summary>
    public MergeResult? WithoutGit(NewObjects objects, ObjectId ancestor, ObjectId ours, ObjectId theirs) =>
        StrategyOptions.Count == 0 && OneSidedMerge.Of(objects, ancestor, ours, theirs) is { IsNone: false } tree
            ? MergeResult.Clean(tree)
            : null;

    /// <summary>
    /// One process for many merges, while the attributes stay as they are. Null if git is too old for that, or a
    /// driver may have to be told each merge's labels.
    /// </summary>
    public MergeTreeProcess? Serve() =>
        AttributeSource.IsNone
        && !Drivers(workspace.Repository.Config).Any()
        && workspace.Repository.GitVersion() >= OldestServer
            ? new MergeTreeProcess(Command(["--stdin"], null), workspace.Invocation)
            : null;

    public MergeResult Trees(MergeSide ancestor, MergeSide ours, MergeSide theirs, MergeTreeProcess? server)
    {
        var labels = new ConflictLabels(workspace, ancestor, ours, theirs);
        string start = ConflictLabels.Word(ancestor);
        return labels.Apply(server is null
            ? RunAlone([$"--merge-base={start}", .. labels.SideWords], labels, WithUntracked(ancestor.Id, theirs.Id))
            : server.Merge($"{start} -- {string.Join(' ', labels.SideWords)}") ?? throw Failure());
    }

    private MergeResult RunAlone(string[] arguments, ConflictLabels? labels, ObjectId attributes)
    {
        var git = Command(arguments, labels);
        if (!attributes.IsNone)
        {
            git.Environment["GIT_ATTR_SOURCE"] = attributes.ToString();
        }

        using var process = new MergeTreeProcess(git, workspace.Invocation);
        return process.Merge("") ?? throw Failure();
    }

    /// <summary>The source of attributes, with the untracked ones that bear on what their side changes.</summary>
    private ObjectId WithUntracked(ObjectId ancestor, ObjectId theirs)
    {
        if (AttributeSource.IsNone)
        {
            return default;
        }

        var writer = new ObjectWriter(workspace.Objects);
        ObjectId[] tracked = [ancestor, theirs, AttributeSource];
        var untracked =
            from folder in workspace.CompareTrees(ancestor, theirs)
                .SelectMany(change => change.Path.Folders()).Append(default).Distinct()
            let path = folder.Child(".gitattributes"u8)
            let content = AttributeFiles.ReadFile(workspace.WorkTree, path)
            where content is not null && !tracked.Any(tree => TreeLookup.Find(workspace.Reader, tree, path).Exists)
            orderby path
            select new TreeChange { Path = path, New = new(EntryMode.File, writer.Write(ObjectType.Blob, content)) };
        return workspace.EditTree(AttributeSource, [.. untracked]);
    }

    private ProcessStartInfo Command(string[] last, ConflictLabels? labels)
    {
        var config = workspace.Repository.Config;
        List<string> arguments = ConflictStyle is null ? [] : ["-c", $"merge.conflictStyle={ConflictStyle}"];
        foreach (var (key, command) in Drivers(config))
        {
            // What a driver prints must not pass for git's answer.
            arguments.AddRange("-c", $"{key}=exec >&2; {labels?.InDriver(command) ?? command}");
        }

        arguments.AddRange("merge-tree", "--write-tree", "-z", "--messages");

        // The commands that merge read this setting, and merge-tree does not.
        if (config.Get("diff.algorithm") is { } algorithm)
        {
            arguments.Add($"-Xdiff-algorithm={algorithm}");
        }

        arguments.AddRange(StrategyOptions.Select(option => $"--strategy-option={option}"));
        return workspace.Repository.Git([.. arguments, .. last]);
    }

    private CheckoutException Failure()
    {
        workspace.Invocation.Cancellation.ThrowIfCancellationRequested();
        return WhyGits(workspace.Repository) ?? (Drivers(workspace.Repository.Config).Any()
            ? CheckoutException.Refused("Merge with strategy ort failed. If a merge driver broke off, mend it first.")
            : CheckoutException.Fatal("cannot merge: 'git merge-tree' failed, for the reason that it has given."));
    }
}
