namespace ParallelCheckout.Tests.History;

/// <summary>
/// A repository on "main", and branches that have left it: "topic" merges cleanly, the second commit of "clash"
/// conflicts in "a", "same" repeats main's changes, "ahead" fast-forwards, "joined" ends in a merge,
/// "lone" is unrelated.
/// </summary>
public sealed class Forks : IDisposable
{
    /// <summary>A hook that records its arguments, the commit at HEAD and the files that it sees.</summary>
    public const string Log = "echo ${0##*/} ${1##*/} $2 $3 $(git rev-parse HEAD) $(ls) >>${0%/*}/log";

    public const string Resolve = "write a resolved; git add a";

    private readonly TestRepo fixture;

    public Forks()
    {
        var history = new HistoryBuilder()
            .Change(
                "base",
                "Begin",
                ("a", "1\n2\n3\n4\n5\n"),
                ("b", "1\n2\n3\n4\n5\n"),
                ("d/x", "x\n"),
                ("keep", "keep\n"));
        Array.ForEach(["main", "topic", "clash", "same"], branch => history.Fork(branch, "base"));
        history
            .Change("main", "Change the top", ("a", "main\n2\n3\n4\n5\n"), ("d/x", "main\n"))
            .Change("main", "Add m", ("m", "m\n"))
            .Change("topic", "Change the end\n\nAcked-by: Ann <ann@example.invalid>", ("a", "1\n2\n3\n4\ntopic\n"))
            .Change("topic", "Add a file  \nin d\n\n# no comment", ("d/new", "new\n"))
            .Change("topic", "Change b", ("b", "1\n2\n3\n4\ntopic\n"))
            .Change("clash", "Add c1", ("c1", "1\n"))
            .Change("clash", "Change the top/differently", ("a", "clash\n2\n3\n4\n5\n"))
            .Change("clash", "Add c3", ("c3", "3\n"))
            .Change("same", "Add m again", ("m", "m\n"))
            .Change("same", "Change x as main does", ("d/x", "main\n"))
            .Change("same", "Change nothing")
            .Change("same", "Add s", ("s", "s\n"))
            .Fork("ahead", "main")
            .Change("ahead", "Change b", ("b", "1\n2\n3\n4\nahead\n"))
            .Change("ahead", "Add n", ("n", "n\n"))
            .Fork("side", "base").Change("side", "Add side", ("side", "side\n"))
            .Fork("joined", "topic")
            .Commit("joined", "Join", new(history.FilesOf("topic")) { ["side"] = ("side", "side\n") }, merging: "side")
            .Change("lone", "Begin elsewhere", ("lone", "lone\n"));
        fixture = history.Into(TestRepo.Create()).Checkout("main").Setup("tag", "-am", "The topic", "v1", "topic");
    }

    public void Dispose() => fixture.Dispose();

    internal TwinRepos Twins() => TwinRepos.CopyOf(fixture);

    internal TestRepo Copy(string steps = "")
    {
        HistoryTwins.NeedsMerging();
        var repo = fixture.Copy().Setup("update-index", "-q", "--refresh");
        foreach (string step in steps.Split("; ", StringSplitOptions.RemoveEmptyEntries))
        {
            HistoryTwins.Take(repo, HistoryTwins.Words(step));
        }

        return repo;
    }

    /// <inheritdoc cref="HistoryTwins.Play"/>
    internal RunResult Play(string steps)
    {
        using var twins = Twins();
        return twins.Play(steps);
    }

    /// <summary>The command is refused by name, and nothing has changed.</summary>
    internal void AssertLeftToGit(string steps, string command, string mention)
    {
        using var repo = Copy(steps);
        string before = repo.HistorySnapshot();

        var result = repo.PCheckout(command.Split(' '));

        result.AssertExit(result.ExitCode == 128 ? 128 : 129, mention);
        Assert.Equal(before, repo.HistorySnapshot());
    }
}
