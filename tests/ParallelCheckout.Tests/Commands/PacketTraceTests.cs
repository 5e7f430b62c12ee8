namespace ParallelCheckout.Tests.Commands;

/// <summary>A clone learns HEAD early from git's packet trace, which the user may want too.</summary>
public sealed class PacketTraceTests : IDisposable
{
    // It cuts the signature in two, and holds the end of the pack back until the trace is empty.
    private const string Server = """
        #!/usr/bin/env perl
        $| = 1;
        open(my $from, "-|", "git", "upload-pack", @ARGV);
        sub say { printf("%04x%s", length($_[0]) + 4, $_[0]) }
        while (read($from, $length, 4)) {
            for ($tries = 600; $inPack && $length eq "0000" && -s $ENV{GIT_TRACE_PACKET}; $tries--) {
                $tries or die "the trace holds the pack";
                select(undef, undef, undef, 0.1);
            }
            if (hex($length) < 4) { print($length); next }
            read($from, $packet, hex($length) - 4);
            if (!$inPack && $packet =~ s/^\x01PACK/\x01ACK/) { $inPack = 1; say("\x01P") }
            say($packet);
        }
        """;

    private readonly TestRepo source = TestRepo.Create().Commit("main", ("a", "1\n")).Checkout("main");
    private readonly TestRepo home = TestRepo.Empty();

    public void Dispose()
    {
        source.Dispose();
        home.Dispose();
    }

    [Theory]
    [InlineData("0", 1)]
    [InlineData("false", 1)]
    [InlineData("1", 0)]
    public void A_trace_is_the_users_only_if_it_is_on(string setting, int early)
    {
        var result = Clone(setting);

        Assert.Equal(early, CloneTwins.DownloadOf(result).GetProperty("filesWrittenEarly").GetInt32());
        Assert.Equal(early == 0, result.Error.Contains("PACK ...", StringComparison.Ordinal));
    }

    [Fact]
    public void Our_trace_does_not_keep_a_pack_that_git_fails_to_recognise()
    {
        Needs.Unix();
        Needs.Program("perl");
        home.WriteExecutable("server", Server);

        Clone(trace: null, $"--upload-pack='{home.PathOf("server")}'");
    }

    private RunResult Clone(string? trace, params string[] options)
    {
        var result = RunResult.Of(
            TestRepo.Executable,
            home.Root,
            ["clone", "--json", .. options, source.Url, "c"],
            environment: new Dictionary<string, string?> { ["GIT_TRACE_PACKET"] = trace });
        Assert.True(CloneTwins.DownloadOf(result).GetProperty("onePass").GetBoolean());
        home.At("c").Setup("fsck", "--full").AssertClean();
        return result;
    }
}
