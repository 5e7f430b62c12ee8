using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Commands.Switching;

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

        if (!Path.Exists(Path.Join(repository.Layout.Root, repository.Layout.Prefix.ToText(), name)))
        {
            RefuseOtherCase(repository, name);
        }

        var found = Tracking.Named(repository, name);
        return found.Count < 2
            ? found.FirstOrDefault()?.LocalRef
            : found.Find(branch => branch.Remote == repository.Config.Get("checkout.defaultRemote"))?.LocalRef
                ?? throw CheckoutException.Fatal(
                    $"'{name}' matched multiple ({found.Count}) remote tracking branches. Choose one, "
                    + $"as in '--track {RefNames.Short(found[0].LocalRef)}', or set checkout.defaultRemote.");
    }

    /// <summary>In the name of a new branch "@{-n}" is spelled out, but "@" and "-" stand for themselves.</summary>
    public static string NameFor(IRepository repository, string given) =>
        given is "@" or "-" ? given : Revisions.WithLocalName(repository, given);

    /// <summary>Checks that a branch may get this short name, and returns where such a branch is now.</summary>
    public static ObjectId CheckName(IRepository repository, string name, bool mayExist)
    {
        if (!RefNames.IsValidBranch(name))
        {
            throw CheckoutException.Fatal($"{GitPhrases.BadBranchName(name)}; see 'git help check-ref-format'.");
        }

        Revisions.AsSpelled(repository, RefNames.Heads + name);
        var existing = Revisions.BranchNamed(repository, name)?.Id ?? default;
        return mayExist || existing.IsNone
            ? existing
            : throw CheckoutException.Fatal(GitPhrases.BranchExists(name));
    }

    /// <summary>
    /// Points the branch at <paramref name="commit"/>, which the user named as <paramref name="start"/>.
    /// </summary>
    public static List<Step> Steps(
        IRepository repository, string name, ObjectId from, string start, ObjectId commit, TrackMode mode)
    {
        string why = $"branch: {(from.IsNone ? "Created from" : "Reset to")} {start}";
        List<Step> steps = [new MoveRef(RefNames.Heads + name, from, commit, why)];
        string startRef = StartRef(repository, start);
        mode = mode == TrackMode.AsConfigured ? Configured(repository.Config) : mode;
        var upstream = mode switch
        {
            TrackMode.Never => null,
            TrackMode.Inherit => Inherited(repository.Config, RefNames.Short(startRef)),
            _ => Direct(repository.Config, name, start, startRef, mode),
        };
        if (upstream is null || upstream == new Upstream(ThisRepository, RefNames.Heads + name))
        {
            return steps;
        }

        steps.Add(SetConfig.FromCurrent(repository, $"branch.{name}.remote", upstream.Remote));
        steps.Add(SetConfig.FromCurrent(repository, $"branch.{name}.merge", upstream.Merge));
        string? rebase = repository.Config.Get("branch.autoSetupRebase");
        if (rebase == "always" || rebase == (upstream.Remote == ThisRepository ? "local" : "remote"))
        {
            steps.Add(SetConfig.FromCurrent(repository, $"branch.{name}.rebase", "true"));
        }

        return steps;
    }

    /// <summary>A remote's folders may have become one, and a FUSE driver lists all in lower case.</summary>
    private static void RefuseOtherCase(IRepository repository, string name)
    {
        Revisions.AsSpelled(repository, RefNames.Heads + name);
        foreach (string remote in repository.Config.Subsections("remote"))
        {
            string prefix = $"{RefNames.Remotes}{remote}/";
            string real = (repository.Refs as FileRefs)?.Spelling(prefix + name)[prefix.Length..] ?? name;
            if (Path.GetFileName(real) != Path.GetFileName(name))
            {
                using var files = WorkTrees.Open(repository.Layout.CommonDirectory);
                if (VolumeFamilies.Of(files) != VolumeFamily.WindowsThroughFuse
                    || repository.ReadRef(prefix + name).IsNone)
                {
                    throw Revisions.Misspelled(name, real);
                }
            }
        }
    }

    private static TrackMode Configured(GitConfig config) => config.Get("branch.autoSetupMerge") switch
    {
        "always" => TrackMode.Always,
        "inherit" => TrackMode.Inherit,
        "simple" => TrackMode.Simple,
        _ => config.GetBool("branch.autoSetupMerge") == false ? TrackMode.Never : TrackMode.Remote,
    };

    /// <summary>The full name of the ref that a branch starts from, past any symbolic ref; empty for none.</summary>
    private static string StartRef(IRepository repository, string start)
    {
        string name = Revisions.Expand(repository, start);
        var found = Array.FindAll(
            RefNames.IsValid(name) ? RefNames.Candidates(name) : [],
            candidate => !repository.ReadRef(candidate).IsNone);
        if (found.Length > 1)
        {
            var refusal = CheckoutException.Fatal(
                $"ambiguous object name: '{name}'. Start from '{found[0]}' or from '{found[1]}'.");

            // With that setting git takes the files of one and makes the branch at the other.
            throw repository.Config.GetBool("core.warnAmbiguousRefs") == false ? refusal.LeftToGit() : refusal;
        }

        return found is [var only] ? repository.Refs.Read(only).Name : "";
    }

    /// <summary>The settings are copied as they are: the remote may be a path or a URL, which no ref follows.</summary>
    private static Upstream? Inherited(GitConfig config, string branch) =>
        (config.Get($"branch.{branch}.remote"), config.GetAll($"branch.{branch}.merge")) switch
        {
            (null, _) or (_, []) => null,
            (var remote, [var merge]) => new Upstream(remote, merge),
            _ => throw CheckoutException.Unsupported($"'{branch}' has several upstreams, which only git can inherit."),
        };

    private static Upstream? Direct(GitConfig config, string name, string start, string startRef, TrackMode mode)
    {
        var sources = Tracking.SourcesOf(config, startRef);
        if (sources.Count > 1)
        {
            throw CheckoutException.Fatal(
                $"Several remotes fetch into '{startRef}', so it cannot be an upstream. Add --no-track.");
        }

        if (sources is [var only])
        {
            bool isWanted = mode != TrackMode.Simple || only.RemoteRef == RefNames.Heads + name;
            return isWanted ? new Upstream(only.Remote, only.RemoteRef) : null;
        }

        if (startRef.StartsWith(RefNames.Heads, StringComparison.Ordinal))
        {
            return mode is TrackMode.Always or TrackMode.Direct ? new Upstream(ThisRepository, startRef) : null;
        }

        return mode == TrackMode.Direct
            ? throw CheckoutException.Fatal($"'{start}' is not a branch, so it cannot be tracked. Leave out --track.")
            : null;
    }

    /// <summary>The values of branch.NAME.remote and branch.NAME.merge.</summary>
    private sealed record Upstream(string Remote, string Merge);
}
