using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Commands.Merging;

/// <summary>The steps that let git-rerere(1) record conflicts and reuse resolutions. None when it is off.</summary>
internal static class Rerere
{
    /// <param name="autoUpdate">Whether a reused resolution is staged; null leaves it to rerere.autoUpdate.</param>
    public static Step[] AfterConflict(IRepository repository, bool? autoUpdate) =>
        Run(repository, AutoUpdateFlag(autoUpdate) is { } flag ? [flag] : []);

    /// <summary>Forgets the conflicts of a merge that is given up.</summary>
    public static Step[] Clear(IRepository repository) => Run(repository, ["clear"]);

    public static string? AutoUpdateFlag(bool? autoUpdate) => autoUpdate switch
    {
        true => "--rerere-autoupdate",
        false => "--no-rerere-autoupdate",
        null => null,
    };

    private static Step[] Run(IRepository repository, string[] arguments)
    {
        bool isOn = repository.Config.GetBool("rerere.enabled")
            ?? Directory.Exists(Path.Join(repository.Layout.CommonDirectory, "rr-cache"));
        return isOn ? [new RunGit(["rerere", .. arguments])] : [];
    }
}
