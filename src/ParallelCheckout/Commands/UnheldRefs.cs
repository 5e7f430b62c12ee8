using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Transport;
using ParallelCheckout.Submodules;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands;

/// <summary>
/// Leaves out the branches and tags whose files the volume cannot hold or tell apart. Git fails on the first kind, and
/// writes one of the second over its twin. Once a remote is known to have any, each pull asks for its refs first. No
/// negative refspec goes into the configuration, where it would outlast its cause and stop clients built on libgit2.
/// </summary>
/// <param name="isForSubmodule">As <see cref="CloneSource.IsForSubmodule"/>.</param>
internal sealed class UnheldRefs(IRepository repository, Invocation invocation, bool isForSubmodule = false)
{
    private const int MostNamed = 10, MostTagsAtOnce = 100;

    private static readonly TransportOption NoTags = new("--no-tags");

    private string Reminder => Path.Join(repository.Layout.CommonDirectory, "pcheckout-unheld-refs");

    /// <inheritdoc cref="Downloads.Fetch"/>
    public void Fetch(IReadOnlyList<TransportOption> options, string[] operands, string action)
    {
        if ((!File.Exists(Reminder) || Programs.Find("git") is null) && TryFetchAll(options, operands, action))
        {
            return;
        }

        var config = repository.Config;
        string branch = RefNames.Short(repository.ReadHead().Branch ?? "");
        string remote = operands is [var named, ..] ? named : Tracking.DefaultRemote(repository);
        string? pulled = operands is [_, var refspec] ? refspec : config.Get($"branch.{branch}.merge");
        List<TransportOption> forOne = [.. options.Where(option => option.Name != "--all")];
        bool hasAny = false;
        foreach (string other in forOne.Count < options.Count ? config.Subsections("remote") : [])
        {
            hasAny |= other != remote && FetchHeld(forOne, [other], pulled: null, action);
        }

        if (FetchHeld(forOne, [remote, .. operands.Skip(1)], pulled, action) || hasAny)
        {
            File.WriteAllText(Reminder, "");
        }
        else
        {
            OwnFiles.Delete(Reminder);
        }
    }

    /// <summary>Git writes a clone's refs into one file, which holds any name. It could never update these.</summary>
    public void CompleteClone(CloneSource source)
    {
        if (repository.Layout.WorkTree is null || repository.Config.Subsections("remote") is not [.., var remote])
        {
            return;
        }

        if (source.IsDetached)
        {
            FetchRest(source, remote);
            return;
        }

        string file = Path.Join(repository.Layout.CommonDirectory, "packed-refs");
        var refs = new PackedRefs(file).List("refs/").ConvertAll(found => found with { Name = OnRemote(found.Name) });
        if (Find(refs, []) is { Count: > 0 } unheld)
        {
            // The line after a tag's names its commit.
            var names = unheld.ToHashSet();
            bool isKept = true;
            var kept = Encoding.Latin1.GetString(OwnFiles.Read(file, OwnFiles.ListLimitBytes)!).Split('\n')
                .Where(line => isKept = line.StartsWith('^') ? isKept : !names.Contains(NameIn(line)));
            using var locked = GitLock.Take(file, repository.Config.Writing);
            locked.Replace(Encoding.Latin1.GetBytes(string.Join('\n', kept)), Flushed.Reference);
            if (repository.ReadRef($"{RefNames.Remotes}{remote}/{RefNames.Head}").IsNone)
            {
                OwnFiles.Delete(repository.Refs.FileToLock($"{RefNames.Remotes}{remote}/{RefNames.Head}"));
            }

            File.WriteAllText(Reminder, "");
            Warn(remote, unheld);
        }

        static string NameIn(string line) =>
            OnRemote(Encoding.UTF8.GetString(Encoding.Latin1.GetBytes(line.Split(' ')[^1])));
    }

    private static string OnRemote(string name) =>
        name.Split('/', 4) is ["refs", "remotes", _, var branch] ? RefNames.Heads + branch : name;

    private static bool IsTag(string name) => name.StartsWith(RefNames.Tags, StringComparison.Ordinal);

    /// <summary>Git has cloned one commit, and set up no refspec.</summary>
    private void FetchRest(CloneSource source, string remote)
    {
        File.WriteAllText(Reminder, "");
        if (!source.IsSingleBranch)
        {
            repository.SetConfig($"remote.{remote}.fetch", $"+{RefNames.Heads}*:{RefNames.Remotes}{remote}/*");
            var depth = source.Options.Where(option => option.Name is "--depth" or "--shallow-since");
            FetchHeld([.. depth], [remote], pulled: null, "clone");
        }

        if (!isForSubmodule)
        {
            invocation.Feedback.Warn(
                "the volume cannot hold the name of the branch, so HEAD is detached at its commit. "
                + "'pcheckout switch -c NAME' makes a branch there.");
        }
    }

    /// <summary>Git fetches into submodules too, and fails if one meets such a name. Each then goes alone.</summary>
    private void Download(IRepository into, IReadOnlyList<TransportOption> options, string[] operands, string action)
    {
        try
        {
            Downloads.Fetch(into, options, operands, action, invocation, isForSubmodule);
        }
        catch (CheckoutException) when (Submodules().Exists(own => own.MetAnyBelow()))
        {
            var alone = invocation with { RecursesIntoSubmodules = false };
            Downloads.Fetch(into, options, operands, action, alone, isForSubmodule);
            Submodules().ForEach(own => own.Fetch([], [], action));
        }
    }

    private bool MetAnyBelow() =>
        Find(FetchHead.Refs(repository), []).Count > 0 || Submodules().Exists(own => own.MetAnyBelow());

    private List<UnheldRefs> Submodules()
    {
        using var workspace = new Workspace(invocation, repository);
        List<UnheldRefs> found = [];
        foreach (var link in workspace.ReadIndex().Entries.Where(entry => entry.Mode == EntryMode.Submodule))
        {
            using var own = SubmoduleFolders.TryOpen(workspace, link.Path);
            found.AddRange(own is null ? [] : [new UnheldRefs(own.Repository, own.Invocation, isForSubmodule: true)]);
        }

        return found;
    }

    /// <summary>False if it met such a name. Git lists all that it has fetched, even what it fails to store.</summary>
    private bool TryFetchAll(IReadOnlyList<TransportOption> options, string[] operands, string action)
    {
        var tags = repository.Config.GetBool("core.ignoreCase") == true ? repository.Refs.List(RefNames.Tags) : [];
        bool MetAny() => Find(FetchHead.Refs(repository), tags).Count > 0;
        try
        {
            Download(repository, options, operands, action);
            if (!MetAny())
            {
                return true;
            }
        }
        catch (CheckoutException) when (MetAny())
        {
            // The next fetch does without them.
        }

        foreach (var tag in tags)
        {
            if (repository.ReadRef(tag.Name) is { IsNone: false } twin && twin != tag.Id)
            {
                repository.Refs.Move(tag.Name, twin, tag.Id, action);
            }
        }

        return false;
    }

    /// <summary>Returns whether it left any out.</summary>
    private bool FetchHeld(List<TransportOption> options, string[] operands, string? pulled, string action)
    {
        var (config, remote) = (repository.Config, operands[0]);
        string? tagRule = options.FindLast(option => option.Name is "--tags" or "--no-tags")?.Name
            ?? config.Get($"remote.{remote}.tagOpt");
        var list = repository.Git("ls-remote", "--heads", tagRule == NoTags.Name ? "--refs" : "--tags", "--", remote);
        if (isForSubmodule)
        {
            Downloads.Distrust(list);
        }

        var offered = ChildProcess.Run(list, relay: invocation.Feedback, cancellation: invocation.Cancellation)
            .OrThrow("fetch").Lines.Select(line => line.Split('\t')).DistinctBy(fields => fields[1])
            .ToDictionary(fields => fields[1], fields => ObjectId.Parse(fields[0]));
        List<Ref> refs = [.. offered.Keys.Where(RefNames.IsValid).Select(name => new Ref(name, offered[name]))];
        var unheld = Find(refs, repository.Refs.List(RefNames.Tags));
        options = unheld.Exists(IsTag) ? [.. options, NoTags] : options;
        if (pulled is not null && RefNames.Candidates(pulled.TrimStart('+').Split(':')[0]).Intersect(unheld).Any())
        {
            // It is merged from FETCH_HEAD, and needs no ref of its own.
            (operands, options) = ([remote, pulled], [.. options, new("--refmap", "")]);
        }

        string[] settings = [.. config.Settings, .. unheld.Select(name => $"remote.{remote}.fetch=^{name}")];
        var without = new GitRepository(repository.Layout, new RepositoryFormat(repository.Layout), settings);
        Download(without, options, operands, action);
        if (unheld.Exists(IsTag))
        {
            // No refspec keeps git from following a tag, so the others are followed here.
            List<string> tags = [.. refs.Select(found => found.Name).Where(IsTag).Except(unheld)];
            using (var workspace = new Workspace(invocation, repository))
            {
                tags.RemoveAll(name => !repository.ReadRef(name).IsNone || (tagRule != "--tags"
                    && !workspace.Objects.Contains(offered.GetValueOrDefault(name + "^{}", offered[name]))));
            }

            foreach (string[] some in tags.Select(name => $"{name}:{name}").Chunk(MostTagsAtOnce))
            {
                Download(repository, [NoTags, new("--no-write-fetch-head")], [remote, .. some], action);
            }
        }

        Warn(remote, unheld);
        return unheld.Count > 0;
    }

    /// <summary>The volume is asked only once a name is in doubt.</summary>
    private List<string> Find(List<Ref> refs, List<Ref> ownTags)
    {
        if (repository.Refs is not FileRefs
            || RefClashes.Find(refs, ownTags, [], NameRules.Windows).Count == 0
            || Programs.Find("git") is null)
        {
            return [];
        }

        // Of twins the one stays that a branch follows, or else the one that is here already.
        var config = repository.Config;
        var followed = config.Subsections("branch").SelectMany(name => config.GetAll($"branch.{name}.merge"));
        var here = repository.Refs.List(RefNames.Remotes).Select(found => OnRemote(found.Name)).Reverse();
        var preferred = followed.Concat(here).DistinctBy(name => name.ToUpperInvariant());
        using var workspace = new Workspace(invocation, repository);
        var rules = new NameSettings(workspace, workspace.WorkTree).Rules;
        return RefClashes.Find(refs, ownTags, [.. preferred], rules);
    }

    private void Warn(string remote, List<string> unheld)
    {
        if (unheld is [var first, ..])
        {
            string kind = IsTag(first) ? RefNames.Tags : RefNames.Heads;
            invocation.Feedback.Warn(
                "left out, as the volume cannot hold their names or tell them from others:\n"
                + string.Concat(unheld.Take(MostNamed).Select(name => $"\t{GitPath.From(name)}\n"))
                + (unheld.Count > MostNamed ? $"\tand {unheld.Count - MostNamed} more\n" : "")
                + "To fetch one under another name: "
                + $"git fetch --no-tags --refmap= {GitPath.From(Urls.Anonymous(remote))} \"NAME:{kind}NEW\"");
        }
    }
}
