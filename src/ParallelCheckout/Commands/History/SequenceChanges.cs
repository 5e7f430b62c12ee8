using System.Text;
using ParallelCheckout.Checkout;
using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary>What a sequence has decided since its last stop, as the edits and the steps of one operation.</summary>
internal static class SequenceChanges
{
    public static Edits Edits(Workspace workspace, Sequence sequence, GitIndex index)
    {
        var tree = sequence.Files.Tree;
        if (sequence is { Approach: Approach.Switch, Files.IsClean: true } && tree == sequence.CheckedOut)
        {
            return Planning.Edits.Nothing;
        }

        if (sequence.Approach == Approach.Switch)
        {
            Operation.RefuseConflicts(index);
        }

        var edits = sequence.Approach switch
        {
            Approach.ResetHard =>
                TreeEdits.OneWay(index.Entries, workspace.ListTree(tree)) with { ProtectsUntracked = true },
            Approach.ResetMerge => ResetEdits.Merge(index.Entries, workspace.ListTree(tree)),
            _ => TreeEdits.TwoWay(index.Entries, workspace.CompareTrees(sequence.CheckedOut, tree)),
        };
        var head = sequence.Head;
        string? switchedTo = sequence.Steps.Any(step => step is MoveHead) ? head.Branch : null;
        var origin = !head.Commit.IsNone && sequence.HeadTree == tree
            ? new ContentOrigin(switchedTo, head.Commit)
            : null;
        return MergeEdits.WithConflicts(edits with { Verb = "merge", Origin = origin }, sequence.Files, index);
    }

    /// <summary>
    /// Moves that a reflog records are all kept, in order. Of a state file, or a ref such as AUTO_MERGE, only the last
    /// value counts, so one that comes and goes on the way is never written.
    /// </summary>
    public static List<Step> Steps(IRepository repository, Sequence sequence)
    {
        HashSet<string> named = [];
        List<Step> ordered = [], last = [];
        foreach (var step in sequence.Steps)
        {
            if (step is WriteStateFile file)
            {
                // Text that reads the same keeps its bytes, which need not be UTF-8 where git wrote them.
                static string? Text(byte[]? bytes) => bytes is null ? null : Encoding.UTF8.GetString(bytes);
                var write = named.Add(file.Name) ? WriteStateFile.FromCurrent(repository, file.Name, file.To) : null;
                last.AddRange(Text(write?.From) != Text(write?.To) ? [write!] : []);
            }
            else if (step is MoveRef { IsGuarded: false } mark)
            {
                var move = named.Add(mark.Name) ? mark with { From = repository.Refs.Read(mark.Name).Id } : null;
                last.AddRange(move?.From != move?.To ? [move!] : []);
            }
            else
            {
                ordered.Add(step);
            }
        }

        return [.. Enumerable.Reverse(ordered), .. Enumerable.Reverse(last)];
    }

    /// <summary>The steps that keep git from pruning the autostash, and what refs and index are to name.</summary>
    public static Step[] Holding(Workspace workspace, NewObjects objects, Sequence sequence)
    {
        var tree = sequence.Files.Tree;
        var commits = sequence.Steps
            .Select(step => step switch
            {
                MoveRef { IsGuarded: true } move => move.To,
                MoveHead move => move.To.Commit,
                _ => default,
            })
            .Append(sequence.Autostash).Where(id => !id.IsNone).Distinct().ToList();
        if (workspace.Invocation.DryRun || (commits.Count == 0 && tree == sequence.CheckedOut))
        {
            return [];
        }

        // One commit reaches it all: the files, and each stage of a run of fixups too.
        const string Nobody = "pcheckout <pcheckout@localhost> 1 +0000";
        var all = commits is [var only] && sequence.HeadTree == tree ? only : objects.Add(
            ObjectType.Commit,
            Encoding.ASCII.GetBytes(
                $"tree {tree}\n{string.Concat(commits.Select(id => $"parent {id}\n"))}"
                + $"author {Nobody}\ncommitter {Nobody}\n\nWhat an unfinished operation needs\n"));
        objects.StoreAll();
        Step[] steps = [new Hold(Hold.OfResult(workspace.Repository), all), new RequireObjects([.. objects.Stored])];
        objects.Stored.Clear();
        return steps;
    }
}
