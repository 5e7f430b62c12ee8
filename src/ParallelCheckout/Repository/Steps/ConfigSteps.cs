using ParallelCheckout.FileSystem;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Repository.Steps;

/// <summary>Sets a key in the repository's own configuration; null stands for no value.</summary>
internal sealed record SetConfig(string Key, string? From, string? To) : Step
{
    public static SetConfig FromCurrent(IRepository repository, string key, string? to) =>
        new(key, repository.Config.Get(key), to);

    public override void Check(IRepository repository) =>
        AwaitUnlocked(repository, OwnFiles.Followed(ConfigSite.File(repository.Layout, ConfigScope.Local)));

    public override void Take(IRepository repository) => repository.SetConfig(Key, To);

    public override void Undo(IRepository repository)
    {
        if (From != To && repository.Config.Get(Key) == To)
        {
            repository.SetConfig(Key, From);
        }
    }
}

internal sealed record SetSparseMode(SparseMode From, SparseMode To) : Step
{
    public static SetSparseMode FromCurrent(IRepository repository, SparseMode to) =>
        new(SparseSettings.Mode(repository.Config), to);

    public override void Check(IRepository repository) =>
        AwaitUnlocked(repository, OwnFiles.Followed(ConfigSite.File(repository.Layout, ConfigScope.Worktree)));

    public override void Take(IRepository repository) => SparseSettings.SetMode(repository, To);

    public override void Undo(IRepository repository)
    {
        if (SparseSettings.Mode(repository.Config) != From)
        {
            SparseSettings.SetMode(repository, From);
        }
    }
}
