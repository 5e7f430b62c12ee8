namespace ParallelCheckout.Tests.Cli;

/// <summary>
/// The git command lines with which three build agents get a job's source, replayed through the shim. Those that only
/// set up credentials are left out. Where an agent would give up on its folder and start afresh, the replay fails.
/// </summary>
public sealed class BuildAgentTests(ShimShell shell) : IClassFixture<ShimShell>
{
    // After actions/checkout: git-source-provider.ts and git-directory-helper.ts.
    private const string GitHub = """
        git version
        if [ -d .git ]; then
            rm -f .git/index.lock .git/shallow.lock
            [ "$(git rev-parse --symbolic-full-name --verify --quiet HEAD)" = HEAD ] || git checkout --detach
            for name in $(git rev-parse --symbolic-full-name --branches); do
                git branch --delete --force "${name#refs/heads/}"
            done
            git submodule status
            git clean -ffdx
            git reset --hard HEAD
        else
            git init "$PWD"
            git remote add origin "$url"
        fi
        git -c protocol.version=2 fetch --no-tags --prune --no-recurse-submodules --depth=1 origin \
            "+$commit:refs/remotes/origin/$branch"
        git sparse-checkout disable
        git config --local --unset-all extensions.worktreeConfig || true
        git checkout --progress --force -B "$branch" "refs/remotes/origin/$branch"
        """;

    // After the Azure Pipelines agent: GitSourceProvider.cs and GitCliManager.cs, with "clean" on.
    private const string Azure = """
        git version
        if [ -d .git ]; then
            rm -f .git/index.lock .git/shallow.lock
            git clean -ffdx
            git reset --hard HEAD
        else
            git init "$PWD"
            git remote add origin "$url"
        fi
        git sparse-checkout disable
        git -c http.extraheader='AUTHORIZATION: none' fetch --force --tags --prune --prune-tags --progress \
            --no-recurse-submodules origin --depth=1 "+$commit:refs/remotes/origin/$commit"
        git checkout --progress --force "refs/remotes/origin/$commit"
        """;

    // After gitlab-runner: shells/abstract.go, with the strategy "fetch".
    private const string GitLab = """
        rm -f .git/index.lock .git/shallow.lock .git/HEAD.lock .git/config.lock
        mkdir -p ../template
        git init "$PWD" --template ../template
        git remote add origin "$url" || git remote set-url origin "$url"
        git -c http.userAgent=gitlab-runner fetch origin --no-recurse-submodules \
            "+refs/heads/$branch:refs/remotes/origin/$branch" --depth 20 --prune --quiet
        git -c submodule.recurse=false checkout -f -q "$commit"
        git clean -ffdx
        """;

    // The filter runs once the other files are written, and kills the checkout as an agent does that gives up on a job.
    private const string Cancelled = """
        "$REAL_GIT" fetch -q --depth=1 origin "$branch"
        sh -c 'exec git -c "filter.stop.smudge=kill -KILL $$" checkout --progress --force FETCH_HEAD' || [ $? = 137 ]
        """;

    [Theory]
    [InlineData(nameof(GitHub))]
    [InlineData(nameof(Azure))]
    [InlineData(nameof(GitLab))]
    public void An_agent_gets_its_commit_in_a_new_folder_in_a_used_one_and_after_a_cancelled_job(string agent)
    {
        string script = agent switch { nameof(GitHub) => GitHub, nameof(Azure) => Azure, _ => GitLab };
        using var origin = TestRepo.Create().Config("uploadpack.allowAnySHA1InWant", "true").Commits(
        [
            ("main", [("a", "1\n"), ("src/b", "1\n"), (".gitignore", "obj/\n")]),
            ("next", [("a", "2\n"), ("lib/c", "2\n"), (".gitignore", "obj/\n")]),
            ("slow", [("a", "3\n"), ("half/d", "3\n"), ("z", "3\n"), (".gitattributes", "z filter=stop\n")]),
        ]);
        using var folder = TestRepo.Empty();

        AssertJobGets("main");

        folder.Write("a", "built\n").Write("obj/out", "").Write("lib/c", "stray\n").Delete("src");
        AssertJobGets("next");

        Run(Cancelled, "slow");
        Assert.True(folder.Exists("half/d") && folder.Exists(".git/index.lock"));
        AssertJobGets("main");

        void Run(string lines, string branch) =>
            shell.Run(folder, $"url='file://{origin.Root}' branch={branch} commit={origin.Id(branch)}\n{lines}")
                .AssertSuccess();

        void AssertJobGets(string branch)
        {
            Run(script, branch);
            Assert.Equal("checkout", shell.Served.Last(name => name != "clean"));
            Assert.Equal(origin.Id(branch), folder.Id("HEAD"));
            Assert.Equal("", folder.GitText("status", "--porcelain", "--ignored"));
            Assert.False(folder.Exists(".git/index.lock"));
        }
    }
}
