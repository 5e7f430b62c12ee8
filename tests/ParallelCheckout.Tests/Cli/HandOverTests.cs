using ParallelCheckout.Tests.Commands;

namespace ParallelCheckout.Tests.Cli;

public sealed class HandOverTests(Branches branches, ShimShell shell)
    : IClassFixture<Branches>, IClassFixture<ShimShell>
{
    [Theory]
    [InlineData("", "status --short --branch")]
    [InlineData("", "rev-parse --verify nowhere")]
    [InlineData("", "--exec-path")]
    [InlineData("", "reset --soft topic")]
    [InlineData("", "checkout --no-overwrite-ignore topic")]
    [InlineData("", "switch topic main")]
    [InlineData("", "worktree lock nowhere")]
    [InlineData("clone . lib; submodule add ./lib lib", "submodule foreach echo --json --strict -h --workers=2")]
    [InlineData("", "switch --no-overwrite-ignore -c --json")]
    [InlineData("write d/x mine", "-C d restore :(attr:!text)x")]
    [InlineData("write d/.gitattributes x\tdiff=bash", "grep -W 1")]
    [InlineData("write ../plain/f found", "-C ../plain -c grep.fallbackToNoIndex grep found")]
    [InlineData("write .git/HEAD 0000000000000000000000000000000000000000", "checkout -q main --")]
    [InlineData("config attr.tree HEAD", "switch topic")]
    [InlineData("config core.repositoryFormatVersion 1; config extensions.future true", "switch topic")]
    public void What_is_not_ours_ends_as_with_git(string steps, string command)
    {
        using TestRepo reference = branches.Copy(steps), subject = branches.Copy(steps);
        var expected = reference.Git(command.Split(' '));

        var actual = shell.Run(subject, $"pcheckout '{command.Replace(" ", "' '", StringComparison.Ordinal)}'");

        Assert.Equal(
            (expected.ExitCode, expected.Output, expected.Error), (actual.ExitCode, actual.Output, actual.Error));
        Assert.Equal(reference.Snapshot(SnapshotParts.Files), subject.Snapshot(SnapshotParts.Files));
        Assert.Empty(shell.Served);
    }

    [Fact]
    public void An_abbreviation_is_read_from_outside_the_repository()
    {
        using var repo = branches.Copy();

        shell.Run(repo, "cd ..; git --git-dir=repo/.git --work-tree=repo checkout --det topic").AssertSuccess();

        Assert.Equal(["checkout"], shell.Served);
        repo.Git("symbolic-ref", "-q", "HEAD").AssertExit(1);
    }

    [Fact]
    public void Git_gets_the_process_with_its_arguments_environment_and_input_untouched()
    {
        using var folder = TestRepo.Empty()
            .WriteExecutable("fake/git", "#!/bin/sh\necho $PPID; printf '<%s>' \"$@\"; env | sort; cat; exit 42\n");
        const string Script = """
            export PATH="$PWD/fake:$PATH" TMPDIR="$PWD/tmp" ODD="$(printf '\377')"
            mkdir tmp
            for program in git pcheckout; do
                echo input | $program --git-dir=x -c a.b=c commit -m '' "$ODD" '* "' >$program.out ||
                    echo $? >>$program.out
            done
            """;

        shell.Run(folder, Script).AssertSuccess();

        Assert.EndsWith("input\n42\n", folder.Read("git.out"), StringComparison.Ordinal);
        Assert.Equal(folder.ReadBytes("git.out"), folder.ReadBytes("pcheckout.out"));
        Assert.Empty(Directory.GetFileSystemEntries(folder.PathOf("tmp")));
    }

    [Fact]
    public void Input_that_was_read_before_the_command_proved_to_be_gits_reaches_git()
    {
        using var repo = branches.Copy("write a mine");

        shell.Run(repo, "pcheckout restore --pathspec-from-file=-", input: ":(attr:!text)a\n").AssertSuccess();

        repo.AssertClean();
    }

    [Fact]
    public void A_signal_reaches_a_git_that_runs_as_a_child()
    {
        using var repo = branches.Copy()
            .WriteExecutable("../fake/git", "#!/bin/sh\ntrap 'kill $!; exit 43' TERM; sleep 60 & kill $PPID; wait\n");

        shell.Run(repo, "PATH=$PWD/../fake:$PATH exec pcheckout restore --pathspec-from-file=-", ":(attr:x)a\n")
            .AssertExit(43);
    }

    [Fact]
    public void A_name_that_is_not_UTF8_reaches_git_as_an_argument_and_as_the_start_folder()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Only Linux has such names.");
        using var repo = TestRepo.Create();
        const string Script = """
            odd=$(printf 'caf\351'); mkdir "$odd"; echo kept >"$odd/f"; "$REAL_GIT" add .
            rm "$odd/f"; pcheckout restore "$odd"; cat "$odd/f"
            cd "$odd"; rm f; pcheckout restore f; cat f
            """;

        Assert.Equal("kept\nkept\n", shell.Run(repo, Script).AssertSuccess().Output);
    }

    [Theory]
    [InlineData("-c pcheckout.handOver=false status", "'status' is not a command")]
    [InlineData("switch --workers=2 --no-overwrite-ignore topic", "'--no-overwrite-ignore' is not supported")]
    [InlineData("resume now", "'now' is one argument too many")]
    public void Git_does_not_get_what_it_may_not_or_cannot_run(string command, string mention)
    {
        using var repo = branches.Copy();

        shell.Run(repo, $"pcheckout {command}").AssertExit(129, mention);
    }

    [Fact]
    public void Without_git_the_refusal_says_so()
    {
        using var folder = TestRepo.Empty();

        folder.PCheckoutProcess(Origin.NoGit(), "-c", "pcheckout.handOver", "status")
            .AssertExit(129, "Git is not on PATH");
    }

    [Fact]
    public void GIT_TRACE_shows_who_ran_the_command_and_why()
    {
        using var repo = branches.Copy();

        shell.Run(repo, "unset PCHECKOUT_TRACE; GIT_TRACE=1 pcheckout switch --no-overwrite-ignore topic")
            .AssertExit(
                0,
                "pcheckout: handing 'switch' to /",
                "'--no-overwrite-ignore' is not supported",
                "built-in: git switch");
    }

    [Theory]
    [InlineData("cd ..; git --git-dir repo/.git --work-tree=repo -P --no-optional-locks restore a", "1\n")]
    [InlineData("git --icase-pathspecs --no-advice restore A", "1\n")]
    [InlineData("! git --literal-pathspecs restore '?'", "mine\n")]
    [InlineData("KIND=true git --config-env=core.autocrlf=KIND restore a", "1\r\n")]
    [InlineData("ln -s repo/d ../link; git -C ../link -C .. -C '' restore a", "1\n")]
    public void Global_options_are_followed(string script, string content)
    {
        using var repo = branches.Copy("write a mine");

        shell.Run(repo, script).AssertSuccess();

        Assert.Equal(["restore"], shell.Served);
        Assert.Equal(content, repo.Read("a"));
    }
}
