namespace ParallelCheckout.Tests.Commands;

/// <summary>
/// A small repository on "main" with a branch "topic" ahead of it, tags, a remote and hooks that log their calls.
/// </summary>
public sealed class Branches : IDisposable
{
    /// <summary>Steps that stop a merge of "topic" with a conflict in "a".</summary>
    public const string Conflict = "write a 3; commit -am3; merge topic";

    /// <summary>Steps that leave HEAD on a branch with no commit, in an empty work tree.</summary>
    public const string Unborn = "switch --orphan unborn";

    private const string LogCall = "echo \"${0##*/} $* in ${PWD##*/}\" >> \"${0%/*}/log\"";

    private static readonly string[] StateFiles =
        ["hooks/log", "MERGE_HEAD", "MERGE_MSG", "CHERRY_PICK_HEAD", "SQUASH_MSG", "index.lock"];

    private readonly TestRepo fixture = TestRepo.Create()
        .Commit(
            "main",
            ("a", "1\n"),
            ("same", "same\n"),
            ("gone", "gone\n"),
            ("d/x", "x1\n"),
            ("d/same", "same\n"),
            ("swap", "file\n"),
            (".gitignore", "*.o\n"))
        .Commit(
            "topic",
            ("a", "2\n"),
            ("same", "same\n"),
            ("new", "new\n"),
            ("d/x", "x2\n"),
            ("d/same", "same\n"),
            ("swap/inner", "inner\n"),
            (".gitignore", "*.o\n"),
            ("built.o", "o\n"))
        .Checkout("main")
        .Setup("tag", "v1").Setup("tag", "-am", "Second", "v2", "topic")
        .Setup("remote", "add", "origin", "../nowhere")
        .Setup("update-ref", "refs/remotes/origin/remote", "topic")
        .Setup("update-ref", "refs/remotes/origin/topic", "topic")
        .Hook("post-checkout", LogCall).Hook("post-merge", LogCall);

    public void Dispose() => fixture.Dispose();

    /// <summary>
    /// Twins after <paramref name="steps"/>: git commands, "write PATH TEXT" or "delete PATH", with "; " between them.
    /// </summary>
    internal TwinRepos Twins(string steps = "") => TwinRepos.CopyOf(fixture).Both(repo => Apply(repo, steps));

    internal TestRepo Copy(string steps = "") => Apply(fixture.Copy().Setup("update-index", "-q", "--refresh"), steps);

    /// <summary>
    /// Runs a command through both programs, and compares the state, the branch settings and the hooks' calls.
    /// </summary>
    internal void Compare(string steps, string command, int exitCode, string folder = ".")
    {
        using var twins = Twins(steps);

        twins.At(folder).Run(SnapshotParts.Head, command.Split(' ')).AssertExit(exitCode);

        twins.AssertSame();
        Assert.Equal(GitState(twins.Reference), GitState(twins.Subject));
    }

    private static TestRepo Apply(TestRepo repo, string steps)
    {
        foreach (string step in steps.Split("; ", StringSplitOptions.RemoveEmptyEntries))
        {
            _ = step.Split(' ') switch
            {
                ["write", var path, var text] => repo.Write(path, $"{text}\n"),
                ["delete", var path] => repo.Delete(path),
                ["merge" or "cherry-pick" or "rebase", ..] stopping
                    when repo.Git(stopping).AssertExit(1) is not null => repo,
                var arguments => repo.Setup(arguments),
            };
        }

        return repo;
    }

    private static string GitState(TestRepo repo) =>
        repo.Git("config", "--local", "--get-regexp", "^branch").Output
        + string.Concat(StateFiles.Where(name => repo.Exists($".git/{name}"))
            .Select(name => $"{name}: {repo.Read($".git/{name}")}"));
}
