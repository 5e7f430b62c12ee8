namespace ParallelCheckout.Tests.Clients;

/// <summary>The real simple-git and GitPython parse the same values from the shim's answers as from git's.</summary>
public sealed class ScriptingClientTests(ClientProject project) : IClassFixture<ClientProject>
{
    private const string Mine = "git checkout -q mine;";
    private const string Behind = "git config branch.main.merge refs/heads/ahead; git branch -qdr origin/ahead";

    /// <summary>A machine can have several, and a system's packages are for its own only.</summary>
    private static readonly Lazy<string?> Python = new(() => Environment.GetEnvironmentVariable("PATH")!
        .Split(Path.PathSeparator)
        .Select(folder => Path.Combine(folder, "python3"))
        .FirstOrDefault(python =>
            File.Exists(python) && RunResult.Of(python, Path.GetTempPath(), ["-c", "import git"]).ExitCode == 0));

    [Theory]
    [InlineData("", "git.pull('origin', 'many')", "\"changes\":300")]
    [InlineData("", "git.pull()", "\"changes\":0")]
    [InlineData(Mine, "git.pull('origin', 'beside', ['--no-rebase'])", "\"files\":[\"b.txt\"]")]
    [InlineData(Mine, "git.pull('origin', 'beside', ['--ff-only'])", "failed")]
    [InlineData("", "git.merge(['-v', 'origin/gone'])", "\"deleted\":[\"a.txt\"]")]
    [InlineData(Mine, "git.mergeFromTo('origin/ahead', 'mine')", "\"created\":[\"new.txt\"]")]
    [InlineData(Mine, "git.merge(['origin/clash'])", "\"reason\":\"content\"")]
    [InlineData(Mine, "git.merge(['origin/gone'])", "\"reason\":\"modify/delete\"")]
    [InlineData(Mine, "git.rebase(['--no-update-refs', 'origin/beside'])", "ok")]
    [InlineData(Mine, "git.rebase(['origin/clash'])", "failed")]
    [InlineData("", "git.checkoutBranch('new', 'origin/ahead')", "ok")]
    [InlineData("echo edit >a.txt", "git.checkout('clash')", "failed")]
    [InlineData("echo edit >a.txt", "git.stash().stash(['pop']).reset('hard')", "ok")]
    [InlineData(Mine, "git.revert('HEAD', ['--no-edit'])", "ok")]
    [InlineData("mkdir d; touch d/e f", "git.clean('fd')", "\"folders\":[\"d/\"]")]
    [InlineData("mkdir d; touch d/e f", "git.clean('nd')", "\"files\":[\"f\"]")]
    [InlineData("", "git.clone('.', '../copy').then(() => git.submoduleUpdate(['--init']))", "ok")]
    public void Simple_git_reads_the_same(string script, string call, string mention)
    {
        var (expected, actual) = project.Compare(
            script, ClientProject.Node("simple-git"), ClientProject.Driver("simple-git.cjs"), call);

        Assert.Contains(mention, expected, StringComparison.Ordinal);
        Assert.Equal(expected, actual);
    }

    [Theory]
    [InlineData("", "git.Repo.clone_from(repo.remote().url, '../copy').head.commit", "ok")]
    [InlineData("", "git.Repo.clone_from(repo.remote().url, '../copy', Progress(), depth=1).is_dirty()", "ok False")]
    [InlineData("", "repo.clone('../copy', branch='nowhere')", "failed 128")]
    [InlineData(Behind, "fetched(repo.remote().pull())", "('origin/ahead', 2)")]
    [InlineData(Behind, "fetched(repo.remote().pull(progress=Progress(), rebase=True))", "('origin/ahead', 2)")]
    [InlineData(Mine, "repo.remote().pull('clash', no_rebase=True)", "failed 1")]
    [InlineData("", "repo.create_head('new', 'origin/ahead').checkout()", "ok new")]
    [InlineData("git branch -q clash origin/clash; echo edit >a.txt", "repo.heads.clash.checkout()", "failed 1")]
    [InlineData("echo edit >a.txt", "repo.head.reset('origin/ahead', working_tree=True).commit", "ok")]
    public void GitPython_reads_the_same(string script, string call, string mention)
    {
        Needs.That(Python.Value is not null, "a python3 with GitPython");

        var (expected, actual) = project.Compare(script, Python.Value!, ClientProject.Driver("gitpython.py"), call);

        Assert.Contains(mention, expected, StringComparison.Ordinal);
        Assert.Equal(expected, actual);
    }
}
