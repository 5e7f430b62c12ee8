using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Commands.History;

/// <summary>Which commits a rebase copies, and where to.</summary>
internal sealed class RebaseRange
{
    private readonly IRepository repository;
    private readonly ObjectId upstream;
    private readonly ObjectId forkPoint;
    private readonly bool looksForEquivalents;

    public RebaseRange(IRepository repository, ObjectReader reader, RebaseRequest request)
    {
        this.repository = repository;
        ObjectId Find(string name) =>
            name.Contains("...")
                ? Revisions.Find(repository, name)
                : repository.ResolveCommit(Revisions.Expand(repository, name));
        ObjectId CommitOf(string name) => reader.PeelToCommit(Revisions.Known(Find(name), name));

        UpstreamName = request.Upstream == "-" ? "@{-1}" : request.Upstream ?? OwnUpstream(repository);
        upstream = Find(UpstreamName) is { IsNone: false } named
            ? reader.PeelToCommit(named)
            : throw CheckoutException.Fatal(
                $"{GitPhrases.BadUpstream(UpstreamName)}. No branch, tag or commit has that name.");
        Original = request.Branch switch
        {
            null => repository.ReadHead(),
            var name when Revisions.BranchNamed(repository, name) is { } branch => new Head(branch.Name, branch.Id),
            var name => new Head(null, CommitOf(name)),
        };
        Revisions.Known(Original.Commit, RefNames.Head);
        BranchName = request.Branch ?? RefNames.Short(Original.Branch ?? RefNames.Head);
        if (request is { KeepsBase: true, Onto: not null })
        {
            throw CheckoutException.Fatal("--keep-base and --onto both name the new base; give one of them.");
        }

        OntoName = request.KeepsBase ? $"{UpstreamName}...{BranchName}" : request.Onto ?? UpstreamName;
        Onto = CommitOf(OntoName);
        looksForEquivalents = !(request.ReappliesCherryPicks ?? request.KeepsBase);
        upstream = request.KeepsBase && !looksForEquivalents ? Onto : upstream;

        bool byDefault = request is { Upstream: null, KeepsBase: false }
            && repository.Config.GetBool("rebase.forkPoint") != false;
        if (request.UsesForkPoint ?? byDefault)
        {
            // Exit code 1 means that there is none; any other, that the name is not that of exactly one ref.
            var found = AskForkPoint(repository, UpstreamName, Original.Commit);
            forkPoint = found.ExitCode == 1 ? default : IdIn(found.OrThrow($"find a fork point from '{UpstreamName}'"));
        }
    }

    /// <summary>What is being rebased.</summary>
    public Head Original { get; }

    public string BranchName { get; }

    public string UpstreamName { get; }

    public string OntoName { get; }

    public ObjectId Onto { get; }

    /// <summary>
    /// The newest commit of the branch that the ref's log shows it to have held; none if there is none.
    /// </summary>
    public static ObjectId ForkPoint(IRepository repository, string upstreamRef, ObjectId branch) =>
        IdIn(AskForkPoint(repository, upstreamRef, branch));

    /// <summary>The branch's own commits, merges included, each after its parents.</summary>
    /// <returns>For each, whether the upstream has one with the same patch, and what a list says of it.</returns>
    public List<(ObjectId Id, bool HasEquivalent, string Remark)> List()
    {
        string format = repository.Config.Get("rebase.instructionFormat") is { Length: > 0 } own ? own : "%s";
        string?[] arguments =
        [
            "rev-list", $"--format=%x00%m%x00%H%x00{(format[0] == '#' ? "" : "# ")}{format}", "--encoding=UTF-8",
            "--topo-order", "--reverse", "--right-only", $"{upstream}...{Original.Commit}",
            looksForEquivalents ? "--cherry-mark" : null,
            forkPoint.IsNone ? null : $"^{forkPoint}",
        ];
        var git = repository.Git([.. arguments.OfType<string>(), "--"]);
        return
        [
            .. from line in ChildProcess.Run(git).OrThrow("list commits").Lines
               let fields = line.Split('\0')
               where fields is ["", _, _, _]
               select (ObjectId.Parse(fields[2]), fields[1] == "=", fields[3]),
        ];
    }

    /// <summary>Whether these commits form one line from the new base already.</summary>
    public bool IsUpToDate(IEnumerable<CommitInfo> commits)
    {
        var tip = Onto;
        foreach (var commit in commits)
        {
            if (commit.Parents is not [var parent] || parent != tip)
            {
                return false;
            }

            tip = commit.Id;
        }

        return tip == Original.Commit && (forkPoint.IsNone || forkPoint == Onto);
    }

    private static ProcessResult AskForkPoint(IRepository repository, string upstreamRef, ObjectId branch) =>
        ChildProcess.Run(
            repository.Git("merge-base", "--fork-point", "--end-of-options", upstreamRef, branch.ToString()));

    private static ObjectId IdIn(ProcessResult found) => found.ExitCode == 0 ? ObjectId.Parse(found.Lines[0]) : default;

    private static string OwnUpstream(IRepository repository) =>
        repository.ReadHead().Branch is { } branch
        && Tracking.Upstream(repository.Config, RefNames.Short(branch)) is { } tracked
            ? tracked.LocalRef
            : throw CheckoutException.Refused(
                $"{GitPhrases.NoTracking}\n"
                + "Name a revision, or set one with 'git branch --set-upstream-to'.");
}
