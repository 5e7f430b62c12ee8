using System.Diagnostics;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Checkout.Journal;

/// <summary>How the journal stores each kind of step: a name, then its fields. Neither may change.</summary>
internal static class StepFormat
{
    public static void Write(FieldWriter fields, Step step) => _ = step switch
    {
        MoveRef move => fields.Text("move-ref").Text(move.Name).Id(move.From).Id(move.To).Prose(move.Why),
        MoveHead move => fields.Text("move-head").Head(move.From).Head(move.To).Prose(move.Why),
        SetConfig set => fields.Text("config").Text(set.Key).OptionalProse(set.From).OptionalProse(set.To),
        SetSparseMode set => fields.Text("sparse-mode").Text(set.From.ToString()).Text(set.To.ToString()),
        WriteStateFile file => fields.Text("file").Text(file.Name).OptionalBytes(file.From).OptionalBytes(file.To),
        RunGit git => fields.Text("git").Texts(git.Arguments).Text(git.Input),
        RunHook { ReflogAction: { } action } hook =>
            fields.Text("action-hook").Text(hook.Name).Texts(hook.Arguments).Text(hook.Input).Prose(action),
        RunHook hook => fields.Text("hook").Text(hook.Name).Texts(hook.Arguments).Text(hook.Input),
        MoveSubmodule move => WriteMove(fields.Text("move-submodule"), move),
        PushStash push => fields.Text("push-stash").Id(push.Commit).Prose(push.Why),
        DropStash drop => fields.Text("drop-stash").Id(drop.Commit).Number((uint)drop.CopiesLeft),
        Hold hold => fields.Text("hold").Text(hold.Name).Id(hold.Commit).Prose(hold.Why),
        Release release => fields.Text("release").Text(release.Name),
        RequireObjects needed => fields.Text("require").Texts([.. needed.Ids.Select(id => id.ToString())]),
        Verdict end => fields.Text("verdict").Number((uint)end.Outcome).Text(end.Output).Text(end.Error),
        _ => throw new UnreachableException(),
    };

    public static Step Read(FieldReader fields) => fields.Text() switch
    {
        "move-ref" => new MoveRef(fields.Text(), fields.Id(), fields.Id(), fields.Text()),
        "move-head" => new MoveHead(fields.Head(), fields.Head(), fields.Text()),
        "config" => new SetConfig(fields.Text(), fields.OptionalText(), fields.OptionalText()),
        "sparse-mode" => new SetSparseMode(ParseMode(fields.Text()), ParseMode(fields.Text())),
        "file" => new WriteStateFile(fields.Text(), fields.OptionalBytes(), fields.OptionalBytes()),
        "git" => new RunGit(fields.Texts()) { Input = fields.Text() },
        "action-hook" =>
            new RunHook(fields.Text(), fields.Texts()) { Input = fields.Text(), ReflogAction = fields.Text() },
        "hook" => new RunHook(fields.Text(), fields.Texts()) { Input = fields.Text() },
        "submodules" => (fields.Flag(), fields.Text(), Step: new UpdateSubmodules()).Step,
        "move-submodule" => ReadMove(fields),
        "push-stash" => new PushStash(fields.Id(), fields.Text()),
        "drop-stash" => new DropStash(fields.Id(), (int)fields.Number()),
        "hold" => new Hold(fields.Text(), fields.Id(), fields.Text()),
        "release" => new Release(fields.Text()),
        "require" => new RequireObjects(fields.List(() => ObjectId.Parse(fields.Text()))),
        "verdict" => new Verdict((HistoryOutcome)fields.Number(), fields.Text(), fields.Text()),
        var unknown => throw new InvalidDataException($"its step '{GitPath.From(unknown)}' is from a newer pcheckout"),
    };

    public static SparseMode ParseMode(string name) =>
        Enum.TryParse(name, out SparseMode mode) ? mode : throw new FormatException();

    private static FieldWriter WriteMove(FieldWriter fields, MoveSubmodule move)
    {
        fields.Path(move.Path);
        fields.Text(move.Store).Head(move.From).Head(move.To).Count(move.Inner!.Count);
        return move.Inner.Aggregate(fields, WriteMove);
    }

    private static MoveSubmodule ReadMove(FieldReader fields) =>
        new(fields.Path(), fields.Text(), fields.Head(), fields.Head()) { Inner = fields.List(() => ReadMove(fields)) };
}
