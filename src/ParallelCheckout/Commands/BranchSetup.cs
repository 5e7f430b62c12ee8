using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Commands;

/// <summary>When a new branch gets an upstream: the values of --track and of branch.autoSetupMerge.</summary>
internal enum TrackMode
{
    AsConfigured,
    Never,

    /// <summary>When it starts from a remote's branch.</summary>
    Remote,

    /// <summary>When it starts from a remote's branch of the same name.</summary>
    Simple,

    /// <summary>When it starts from any branch.</summary>
    Always,

    /// <summary>Like <see cref="Always"/>, and any other start point is an error.</summary>
    Direct,

    /// <summary>The upstream of the branch that it starts from.</summary>
    Inherit,
}

/// <summary>The steps that create a branch and set its upstream, as git-branch(1) describes them.</summary>
internal static class BranchSetup
{
    private const string ThisRepository = ".";

    /// <summary>The one remote-tracking ref that a name which is no revision may stand for.</summary>
    public static string? Guess(IRepository repository, string name, bool? wanted)
    {
        if (!(wanted ?? repository.Config.GetBool("checkout.guess") ?? true) || !RefNames.IsValidBranch(name))
        {
            return null;
        }

        var found = Tracking.Named(repository, name);
        return found.Count < 2
            ? found.FirstOrDefault()?.LocalRef
            : found.Find(branch => branch.Remote == repository.Config.Get("checkout.defaultRemote"))?.LocalRef
                ?? throw CheckoutException.Fatal(
                    $"'{name}' matched multiple ({found.Count}) remote tracking branches. Choose one, "
                    + $"as in '--track {RefNames.Short(found[0].LocalRef)}', or set checkout.defaultRemote.");
    }

    /// <summary>Checks that a branch may get this short name, and returns where such a branch is now.</summary>
    public static ObjectId CheckName(IRepository repository, string name, bool mayExist)
    {
        if (!RefNames.IsValidBranch(name))
        {
            throw CheckoutException.Fatal($"'{name}' is not a valid branch name; see 'git help check-ref-format'.");
        }

        var existing = Revisions.BranchNamed(repository, name)?.Id ?? default;
        return mayExist || existing.IsNone
            ? existing
            : throw CheckoutException.Fatal($"a branch named '{name}' already exists");
    }

    /// <summary>
    /// Points the branch at <paramref name="commit"/>, which the user named as <paramref name="start"/>.
    /// </summary>
    public static List<Step> Steps(
        IRepository repository, string name, ObjectId from, string start, ObjectId commit, TrackMode mode)
    {
        string why = $"branch: {(from.IsNone ? "Created from" : "Reset to")} {start}";
        List<Step> steps = [new MoveRef(RefNames.Heads + name, from, commit, why)];
        if (Upstream(
            repository,
            name,
            start,
            mode == TrackMode.AsConfigured ? Configured(repository.Config) : mode) is { } upstream
            && (upstream.Remote, upstream.RemoteRef) != (ThisRepository, RefNames.Heads + name))
        {
            steps.Add(SetConfig.FromCurrent(repository, $"branch.{name}.remote", upstream.Remote));
            steps.Add(SetConfig.FromCurrent(repository, $"branch.{name}.merge", upstream.RemoteRef));
            if (repository.Config.Get("branch.autoSetupRebase") is { } rebase
                && (rebase == "always" || rebase == (upstream.Remote == ThisRepository ? "local" : "remote")))
            {
                steps.Add(SetConfig.FromCurrent(repository, $"branch.{name}.rebase", "true"));
            }
        }

        return steps;
    }

    private static TrackMode Configured(GitConfig config) => config.Get("branch.autoSetupMerge") switch
    {
        "always" => TrackMode.Always,
        "inherit" => TrackMode.Inherit,
        "simple" => TrackMode.Simple,
        _ => config.GetBool("branch.autoSetupMerge") == false ? TrackMode.Never : TrackMode.Remote,
    };

    private static TrackedBranch? Upstream(IRepository repository, string name, string start, TrackMode mode)
    {
        string expanded = Revisions.Expand(repository, start);
        string from = (Revisions.BranchNamed(repository, expanded)
            ?? (RefNames.IsValid(expanded) ? repository.FindRef(expanded) : null))?.Name
            ?? "";
        bool isLocal = from.StartsWith(RefNames.Heads, StringComparison.Ordinal);
        if (mode is TrackMode.Never or TrackMode.Inherit)
        {
            return mode == TrackMode.Inherit && isLocal
                ? Tracking.Upstream(repository.Config, RefNames.Short(from))
                : null;
        }

        return Tracking.SourcesOf(repository.Config, from) switch
        {
            [var only] => mode != TrackMode.Simple || only.RemoteRef == RefNames.Heads + name ? only : null,
            [_, ..] => throw CheckoutException.Fatal(
                $"Several remotes fetch into '{from}', so it cannot be an upstream. Add --no-track."),
            _ when isLocal && mode is TrackMode.Always or TrackMode.Direct =>
                new TrackedBranch(ThisRepository, from, from),
            _ => mode == TrackMode.Direct
                ? throw CheckoutException.Fatal(
                    $"'{start}' is not a branch, so it cannot be tracked. Leave out --track.")
                : null,
        };
    }
}
