using System.Diagnostics;
using System.Text;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Merging;

/// <summary>
/// Has <c>git merge-tree</c> merge in objects alone, with git's renames, drivers and settings. Each merge gets a
/// process: with <c>--stdin</c> git passes over the core settings, and takes all attributes from one place.
/// </summary>
internal sealed class ObjectMerge(Workspace workspace)
{
    private const string AttributeSourceVariable = "GIT_ATTR_SOURCE";

    /// <summary>The first git whose merge-tree takes strategy options, and trees for sides.</summary>
    private static readonly Version OldestGit = new(2, 45);

    /// <summary>As <c>-X</c> takes them.</summary>
    public IReadOnlyList<string> StrategyOptions { get; init; } = [];

    /// <summary>In place of merge.conflictStyle.</summary>
    public string? ConflictStyle { get; init; }

    /// <summary>The tree whose attributes choose the merge drivers; none for those of the work tree.</summary>
    public ObjectId AttributeSource { get; init; }

    /// <summary>Null unless this git is too old to merge for us. Asking starts it, once for a repository.</summary>
    public static CheckoutException? WhyGits(IRepository repository) =>
        repository.GitVersion() is { } installed && installed < OldestGit
            ? CheckoutException.Unsupported(
                $"merging needs git {OldestGit} or later, and this is git {installed}. Update git, or use it for this.")
            : null;

    /// <summary>Merges two commits over all of their merge bases, of which there may be none.</summary>
    public MergeResult Commits(MergeSide ours, MergeSide theirs) =>
        Run("--allow-unrelated-histories", new ConflictLabels(workspace, null, ours, theirs));

    public MergeResult Trees(MergeSide ancestor, MergeSide ours, MergeSide theirs)
    {
        // An option can shift a tree, and then even these cases have another result.
        if (StrategyOptions.Count == 0 && (ancestor.Id == ours.Id || ancestor.Id == theirs.Id || ours.Id == theirs.Id))
        {
            return MergeResult.Clean(ancestor.Id == ours.Id ? theirs.Id : ours.Id);
        }

        var labels = new ConflictLabels(workspace, ancestor, ours, theirs);
        return Run($"--merge-base={ConflictLabels.Word(ancestor)}", labels);
    }

    private MergeResult Run(string ancestorOption, ConflictLabels labels)
    {
        var invocation = workspace.Invocation;
        var result = ChildProcess.Run(Command(ancestorOption, labels), cancellation: invocation.Cancellation);
        if (result.ExitCode > 1 || result.Output.Length == 0)
        {
            throw WhyGits(workspace.Repository) ?? CheckoutException.Fatal($"cannot merge: {result.Error.TrimEnd()}");
        }

        // Merge drivers and the rename limit speak here.
        invocation.Feedback.Relay(Encoding.UTF8.GetBytes(result.Error));
        var merged = MergeTreeOutput.Parse(Encoding.Latin1.GetBytes(result.Output));
        return labels.Apply(merged with { IsClean = result.ExitCode == 0 });
    }

    private ProcessStartInfo Command(string ancestorOption, ConflictLabels labels)
    {
        var config = workspace.Repository.Config;
        List<string> arguments = ConflictStyle is null ? [] : ["-c", $"merge.conflictStyle={ConflictStyle}"];
        arguments.AddRange("merge-tree", "--write-tree", "-z", "--messages", ancestorOption);

        // The commands that merge read this setting, and merge-tree does not.
        if (config.Get("diff.algorithm") is { } algorithm)
        {
            arguments.Add($"-Xdiff-algorithm={algorithm}");
        }

        arguments.AddRange(StrategyOptions.Select(option => $"--strategy-option={option}"));
        var git = workspace.Repository.Git([.. arguments, .. labels.SideWords]);

        // Paths are bytes, and this encoding keeps each of them.
        git.StandardOutputEncoding = Encoding.Latin1;
        if (!AttributeSource.IsNone && config.Get("attr.tree") is null)
        {
            git.Environment.TryAdd(AttributeSourceVariable, AttributeSource.ToString());
        }

        return git;
    }
}
