namespace ParallelCheckout.Tests.Conversion;

public class FilterProcessTests
{
    /// <summary>
    /// Smudges to upper case and cleans to lower case. Words in a file's name make it delay or misbehave.
    /// </summary>
    private const string Script = """
        use strict; binmode STDIN; binmode STDOUT; $| = 1;
        sub packets {
            my @all;
            while (1) {
                read(STDIN, my $size, 4) == 4 or exit;
                return @all unless hex $size;
                read(STDIN, my $data, hex($size) - 4);
                push @all, $data;
            }
        }
        sub reply { printf '%04x%s', length($_) + 4, $_ for @_; print '0000' }
        sub note { open my $log, '>>', '../log'; print $log "@_\n" }
        note 'start';
        packets; reply "git-filter-server\n", "version=2\n";
        reply packets;
        my (%held, @waiting);
        while (1) {
            my %request = map { /^(.*?)=(.*)\n/s } packets;
            my $path = $request{pathname};
            if ($request{command} eq 'list_available_blobs') {
                note 'link' if -l 'link';
                note 'drained' unless @waiting;
                if (grep /swap/, @waiting) { rmdir 'swap'; symlink '../outside', 'swap' }
                reply map { "pathname=$_\n" } grep { !/never/ } map { s/stranger/other/r } splice @waiting, 0, 1;
                reply "status=success\n";
                next;
            }
            my $content = join '', packets;
            if ($path =~ /delay/ && $request{'can-delay'}) {
                $held{$path} = $content; push @waiting, $path; reply "status=delayed\n"; next;
            }
            $content = delete $held{$path} // $content;
            if ($path =~ /flood/) { print STDERR "noise\n" x 500000 }
            if ($path =~ /die/) { print STDERR "out of luck\n"; exit 7 }
            if ($path =~ /garbage/) { print "hello there\n"; next }
            if ($path =~ /(error|abort)/) { reply "status=$1\n"; next }
            reply "status=success\n";
            reply unpack '(a65516)*', $request{command} eq 'smudge' ? uc $content : lc $content;
            reply $path =~ /late/ ? "status=error\n" : ();
        }
        """;

    public FilterProcessTests() => Needs.Program("perl");

    [Theory]
    [InlineData("")]
    [InlineData("test")]
    public void Files_and_delayed_files_arrive_as_with_git(string parallel)
    {
        string[] names =
        [
            "a.f",
            "é b=.f",
            "flood.f",
            "dir/delay1.f",
            "delay2.f",
            "plain",
            .. Enumerable.Range(0, 40).Select(i => $"delay/{i}.f")
        ];
        using var twins = TwinRepos.Create(
            repo => WithFilter(repo, names).Config("pcheckout.parallelFilters", parallel));

        twins.Run("switch", "main").AssertSuccess();

        Assert.StartsWith("CONTENT OF", twins.Subject.Read("delay2.f"), StringComparison.Ordinal);
        twins.Subject.AgeIndex();
        twins.Run("switch", "empty").AssertSuccess();
    }

    [Fact]
    public void One_process_serves_all_files_is_asked_until_none_is_left_and_links_come_last()
    {
        Needs.Unix();
        using var repo = WithFilter(TestRepo.Create(), ["a.f", "delay.f", "z.f"], TestFile.Link("link", "a.f"));

        repo.PCheckout("switch", "--workers", "8", "main").AssertSuccess();

        Assert.Equal("start\ndrained\n", repo.Read("../log"));
        Assert.Equal("a.f", new FileInfo(repo.PathOf("link")).LinkTarget);
    }

    [Fact]
    public void A_delayed_file_is_not_written_through_a_link_made_meanwhile()
    {
        Needs.Unix();
        using var repo = WithFilter(TestRepo.Create(), ["swap/delay.f"]).Write("../outside/canary", "");

        var result = repo.PCheckout("switch", "main");

        Assert.Equal([repo.PathOf("../outside/canary")], Directory.GetFileSystemEntries(repo.PathOf("../outside")));
        result.AssertExit(1, "swap/delay.f");
    }

    [Theory]
    [InlineData("b-error.f")]
    [InlineData("b-late.f")]
    [InlineData("b-abort.f")]
    [InlineData("b-die.f")]
    public void An_optional_process_that_fails_on_a_file_goes_on_as_with_git(string name)
    {
        using var twins = TwinRepos.Create(
            repo => WithFilter(repo, ["a.f", name, "c.f"]).Config("filter.test.required", "false"));

        twins.Run("switch", "main").AssertExit(0, $"could not smudge '{name}'");
    }

    [Theory]
    [InlineData("error.f", "it reported an error")]
    [InlineData("late.f", "it reported an error")]
    [InlineData("flood-die.f", "(exit code 7), saying \"out of luck\"")]
    [InlineData("garbage.f", "not part of git's filter protocol")]
    [InlineData("delay-never.f", "never delivered it")]
    [InlineData("delay-error.f", "then reported an error")]
    [InlineData("delay-die.f", "exit code 7")]
    [InlineData("delay-stranger.f", "'delay-other.f', which it had not delayed")]
    public void A_required_process_that_misbehaves_is_named_and_the_switch_can_be_undone(string name, string cause)
    {
        using var repo = WithFilter(TestRepo.Create(), [name]);
        string before = repo.Snapshot();

        repo.PCheckout("switch", "main").AssertExit(128, $"could not smudge '{name}'", cause);

        Assert.False(repo.Exists(name));
        repo.PCheckout("abort").AssertSuccess();
        Assert.Equal(before, repo.Snapshot());
    }

    [Theory]
    [InlineData("cat", "does not speak version 2")]
    [InlineData("true", "stopped in the middle")]
    public void A_program_that_is_no_filter_process_is_named(string command, string cause)
    {
        using var repo = WithFilter(TestRepo.Create(), ["a.f"]).Config("filter.test.process", command);

        repo.PCheckout("switch", "main").AssertExit(128, "filter.test.process", cause);
    }

    private static TestRepo WithFilter(TestRepo repo, string[] names, params TestFile[] more) => repo
        .Commits([
            ("empty", [("other", "")]),
            ("main",
             [
                 (".gitattributes", "*.f filter=test\n"),
                 .. more,
                 .. names.Select((name, i) => (TestFile)(name, $"content of {i}{new string('x', i < 2 ? 100_000 : 0)}"))
             ])])
        .Checkout("empty")
        .Write("../filter.pl", Script)
        .Write(".git/config", $"{repo.Read(".git/config")}[filter \"test\"]\nprocess = perl ../filter.pl\nrequired\n");
}
