namespace ParallelCheckout.Tests.Conversion;

public sealed class FilterOriginTests
{
    /// <summary>Passes content through, and logs what it is told with each file that it smudges.</summary>
    private const string Script = """
        use strict; binmode STDIN; binmode STDOUT; $| = 1;
        sub packets {
            my @all;
            while (read(STDIN, my $size, 4) == 4) {
                return @all unless hex $size;
                read(STDIN, my $data, hex($size) - 4);
                push @all, $data;
            }
            exit;
        }
        sub reply { printf '%04x%s', length($_) + 4, $_ for @_; print '0000' }
        packets; reply "git-filter-server\n", "version=2\n";
        packets; reply "capability=smudge\n";
        while (1) {
            { open my $log, '>>', '../log'; print $log packets }
            my @content = packets;
            reply "status=success\n"; reply @content; reply;
        }
        """;

    [Fact]
    public void A_filter_process_is_told_the_ref_and_the_commit_as_by_git()
    {
        Needs.GitVersion(2, 45);
        Needs.Program("perl");
        TestFile rules = (".gitattributes", "a filter=log\n");
        using var twins = TwinRepos.Create(repo => repo
            .Commit("main", rules, ("a", "1")).Commit("topic", rules, ("a", "2")).Checkout("main")
            .Setup("tag", "-am", "Tag", "v2", "topic").Write("../filter.pl", Script));
        string[] commands =
        [
            "rebase topic topic", "switch main",
            "switch topic", "switch -f -", "switch -m topic", "switch -m -",
            "checkout v2", "checkout -b new main", "reset --hard topic",
            "reset --hard HEAD~1", "checkout v2 -- a", "restore --source main^{tree} a", "restore a",
            "worktree add ../linked topic", "clone --branch topic . ../clone",
        ];
        foreach (string command in commands)
        {
            twins.Both(repo => repo.Write("../log", $"{command}\n"));

            twins.Run(SnapshotParts.Files, ["-c", "filter.log.process=perl ../filter.pl", .. command.Split(' ')])
                .AssertSuccess();

            Assert.Contains("blob=", twins.Subject.Read("../log"), StringComparison.Ordinal);
            Assert.Equal(twins.Reference.Read("../log"), twins.Subject.Read("../log"));
        }
    }
}
