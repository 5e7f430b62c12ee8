using static ParallelCheckout.Tests.History.Forks;

namespace ParallelCheckout.Tests.History;

public sealed class MergeTests(Forks forks) : IClassFixture<Forks>
{
    private const string Driver =
        "git config merge.mine.driver echo␣mine␣%X␣%Y>%A&&exit␣1; write .gitattributes a merge=mine";
    private const string Hooks =
        $"hook pre-merge-commit {Log}; hook prepare-commit-msg {Log}; hook commit-msg {Log} && echo Id: "
        + $"1 >>$1; hook post-merge {Log}";

    [Theory]
    [InlineData("write keep mine; merge topic", 0)]
    [InlineData("git checkout --detach; merge topic~1", 0)]
    [InlineData("merge v1 --log", 0)]
    [InlineData("merge --no-ff ahead -m One -m Two --signoff", 0)]
    [InlineData("write text #␣Why; git config merge.log true; merge -F text --into-name there topic", 0)]
    [InlineData("git config merge.ff false; git config branch.main.mergeOptions --ff-only; merge ahead", 0)]
    [InlineData("git tag -am Gone v2 ahead; git update-ref refs/kept v2; git tag -d v2; merge refs/kept", 0)]
    [InlineData("merge --squash ahead", 0)]
    [InlineData("merge --squash joined; git commit", 0)]
    [InlineData("merge --squash clash", 1)]
    [InlineData("merge --no-commit topic; merge --continue", 0)]
    [InlineData("merge -Xtheirs clash", 0)]
    [InlineData("git rm -rq .; delete .git/index; merge ahead", 1)]
    [InlineData("merge -v --no-verify-signatures topic~ topic base main", 0)]
    [InlineData("merge lone; merge --allow-unrelated-histories lone", 0)]
    [InlineData("git config core.editor echo␣Edited>>; merge --edit topic", 0)]
    [InlineData("git config core.editor false; merge --edit topic", 1)]
    [InlineData($"{Hooks}; merge topic; merge --no-verify side", 0)]
    [InlineData("hook commit-msg exit 1; merge topic", 1)]
    [InlineData($"{Driver}; merge topic", 1)]
    [InlineData("write a mine; merge topic", 2)]
    [InlineData("write d/new mine; merge topic", 2)]
    [InlineData("write keep mine; git add keep; merge topic", 2)]
    [InlineData("merge --ff-only topic", 128)]
    public void A_merge_equals_gits(string steps, int exitCode) => forks.Play(steps).AssertExit(exitCode);

    [Theory]
    [InlineData($"git config merge.conflictStyle diff3; merge clash; merge --continue; {Resolve}; git commit")]
    [InlineData($"git merge clash; {Resolve}; merge --continue")]
    [InlineData("write keep mine; merge clash; merge topic; merge --abort")]
    [InlineData("merge clash; git merge --abort")]
    [InlineData("merge --abort; merge clash; merge --quit")]
    [InlineData($"git config rerere.enabled true; merge clash; {Resolve}; merge --continue; git reset --hard HEAD~; "
        + "merge --rerere-autoupdate clash; merge --continue")]
    [InlineData("git sparse-checkout set --no-cone /keep; merge clash; git add --sparse a; merge --continue")]
    public void Either_program_ends_a_conflicted_merge(string steps) => forks.Play(steps).AssertSuccess();

    [Theory]
    [InlineData("write b mine␣\n2\n3\n4\n5; write extra mine; git add extra; merge --autostash topic")]
    [InlineData("write b mine; git config merge.autoStash true; merge ahead")]
    [InlineData("write a mine; merge --autostash clash; merge --abort")]
    [InlineData($"write keep mine; merge --autostash clash; {Resolve}; merge --continue")]
    [InlineData($"write a mine; merge --autostash clash; {Resolve}; hook pre-commit rm $0 && exit 1; "
        + "merge --continue; merge --continue")]
    [InlineData("write keep mine; merge --autostash clash; merge --quit")]
    [InlineData("write keep mine; hook post-merge echo made >keep; merge --autostash side")]
    public void An_autostash_comes_back_as_with_git(string steps) => forks.Play(steps).AssertSuccess();

    [Fact]
    public void Gits_phrases_are_on_gits_streams()
    {
        using var repo = forks.Copy();

        Assert.Equal("Already up to date.\n", repo.PCheckout("merge", "base").Output);
        Assert.Contains("Fast-forward\n b | 2 +-\n", repo.PCheckout("merge", "ahead").Output, StringComparison.Ordinal);
        Assert.Contains(
            "(new)", repo.PCheckout("-c", "merge.stat=compact", "merge", "topic~").Output, StringComparison.Ordinal);
        Assert.Equal("", repo.PCheckout("merge", "-q", "side").AssertSuccess().Output);
        Assert.Equal(
            "Auto-merging a\nCONFLICT (content): Merge conflict in a\n"
                + "Automatic merge failed; fix conflicts and then commit the result.\n",
            repo.PCheckout("merge", "-q", "clash").Output);
    }

    [Fact]
    public void Signatures_are_made_and_signed_tags_kept_as_by_git()
    {
        Needs.Unix();
        using var twins = forks.Twins().Both(repo => repo
            .WriteExecutable("../gpg", """
                #!/bin/sh
                cat >/dev/null
                printf '\n[GNUPG:] SIG_CREATED \n' >&2
                printf '%s\n' '-----BEGIN PGP SIGNATURE-----' '' "$3" '-----END PGP SIGNATURE-----'
                """)
            .Config("gpg.program", repo.PathOf("../gpg")));

        twins.Play(
            "git tag -sm Signed v2 topic; merge -m Tagged v2; merge -Skey side; "
            + "git config commit.gpgSign true; rebase clash~2");

        Assert.Contains(
            "mergetag", twins.Subject.GitText("cat-file", "commit", "ORIG_HEAD~"), StringComparison.Ordinal);
        Assert.Contains("\n key\n", twins.Subject.GitText("cat-file", "commit", "ORIG_HEAD"), StringComparison.Ordinal);
    }

    [Theory]
    [InlineData("merge topic")]
    [InlineData("merge --autostash clash")]
    [InlineData("rebase --autostash topic")]
    [InlineData("cherry-pick base..clash")]
    public void A_dry_run_changes_nothing_and_runs_no_hook(string command)
    {
        using var repo = forks.Copy($"{Hooks}; hook post-commit {Log}; write keep mine");
        string before = repo.HistorySnapshot();

        var result = repo.PCheckout([.. command.Split(' '), "--dry-run"]);

        Assert.Contains("Would write", result.Output, StringComparison.Ordinal);
        Assert.Equal(before, repo.HistorySnapshot());
    }

    [Theory]
    [InlineData("", "merge topic side", "octopus")]
    [InlineData("", "merge -s ours topic", "ours")]
    [InlineData("git config pull.twohead resolve", "merge topic", "pull.twohead")]
    [InlineData("git config merge.verifySignatures true", "merge topic", "merge.verifySignatures")]
    [InlineData("git config i18n.commitEncoding latin1", "merge topic", "i18n.commitEncoding")]
    [InlineData("git config branch.main.mergeOptions -sours", "merge topic", "-sours")]
    public void What_stays_gits_is_refused_by_name(string steps, string command, string mention) =>
        forks.AssertLeftToGit(steps, command, mention);
}
