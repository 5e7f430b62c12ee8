using System.Text;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Checkout.Journal;

/// <summary>
/// Reads the start of a version 1 journal. That format had a kind and three strings for each step, and
/// kept the state to go back to in a second list.
/// </summary>
internal static class Version1Header
{
    private enum Kind
    {
        SetRef,
        AttachHead,
        DetachHead,
        SetConfig,
        EndMerge,
        RunHook,
        DeleteRef,
        UnsetConfig,
        UpdateSubmodules,
        SetSparseMode,
        SetSparseFile,
    }

    public static JournalHeader Read(FieldReader fields)
    {
        var (description, settings) = (fields.Text(), new JournalSettings(fields.Texts(), Withheld: []));
        var (head, nextHead) = (fields.Head(), fields.Head());
        return new(description, settings, head, fields.Id(), fields.Time(), ReadSteps(fields, head, nextHead));
    }

    private static List<Step> ReadSteps(FieldReader fields, Head head, Head nextHead)
    {
        Stored ReadOne() => new((Kind)fields.Byte(), fields.Text(), fields.Text(), fields.Text());
        var (forward, back) = (fields.List(ReadOne), fields.List(ReadOne));
        Stored? WayBack(Kind kind, string? name = null) =>
            back.Find(step => step.Kind == kind && (name is null || step.Name == name));

        List<Step> steps = [];
        foreach (var (kind, name, value, message) in forward)
        {
            var current = steps.Heads(head)[^1];
            steps.Add(kind switch
            {
                Kind.SetRef when name == RefNames.Head => MoveRef.OfHead(current, Id(value), message),
                Kind.SetRef => new MoveRef(name, Id(WayBack(kind, name)?.Value), Id(value), message),
                Kind.AttachHead or Kind.DetachHead => new MoveHead(current, nextHead, message),
                Kind.SetConfig => new SetConfig(name, WayBack(kind, name)?.Value, value),
                Kind.EndMerge => new EndMerge(),
                Kind.RunHook => new RunHook(name, value.Split(' ', StringSplitOptions.RemoveEmptyEntries)),
                Kind.UpdateSubmodules => new UpdateSubmodules(),
                Kind.SetSparseMode => new SetSparseMode(Mode(WayBack(kind)?.Name), Mode(name)),
                Kind.SetSparseFile =>
                    new WriteStateFile(SparseSettings.FileName, Bytes(WayBack(kind)?.Value), Bytes(value)),
                _ => throw new FormatException(),
            });
        }

        return steps;
    }

    private static ObjectId Id(string? hex) =>
        hex is null ? default : ObjectId.TryParse(hex, out var id) ? id : throw new FormatException();

    private static SparseMode Mode(string? name) => StepFormat.ParseMode(name ?? "");

    private static byte[]? Bytes(string? text) => text is null ? null : Encoding.Latin1.GetBytes(text);

    private sealed record Stored(Kind Kind, string Name, string Value, string Message);

    /// <summary>It does not say what it removes, so it cannot be undone.</summary>
    private sealed record EndMerge : Step
    {
        public override StepTime Time => StepTime.AfterCommit;

        public override void Take(IRepository repository) => MergeState.End(repository).TakeAllOrNone(repository);
    }
}
