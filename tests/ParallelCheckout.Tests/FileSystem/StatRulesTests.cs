using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.FileSystem;

public sealed class StatRulesTests
{
    private static readonly StatData Recorded = new(new(10, 1), new(20, 2), 3, 4, 5, 6, 7);

    [Theory]
    [InlineData("device", true, true, true)]
    [InlineData("ctime nanoseconds", true, true, true)]
    [InlineData("no mtime nanoseconds", true, true, true)]
    [InlineData("ctime", false, true, true)]
    [InlineData("mtime nanoseconds", false, false, true)]
    [InlineData("inode", false, false, true)]
    [InlineData("user", false, false, true)]
    [InlineData("group", false, false, true)]
    [InlineData("mtime", false, false, false)]
    [InlineData("size", false, false, false)]
    public void A_difference_counts_as_the_settings_say(
        string field, bool matchesByDefault, bool matchesWithoutCtime, bool matchesMinimal)
    {
        var onDisk = field switch
        {
            "device" => Recorded with { Device = 9 },
            "ctime nanoseconds" => Recorded with { Changed = new(10, 9) },
            "no mtime nanoseconds" => Recorded with { Modified = new(20, 0) },
            "ctime" => Recorded with { Changed = new(9, 1) },
            "mtime nanoseconds" => Recorded with { Modified = new(20, 9) },
            "inode" => Recorded with { Inode = 9 },
            "user" => Recorded with { User = 9 },
            "group" => Recorded with { Group = 9 },
            "mtime" => Recorded with { Modified = new(9, 2) },
            _ => Recorded with { Size = 9 },
        };

        StatCheck[] checks =
        [
            new(TrustCtime: true, Minimal: false),
            new(TrustCtime: false, Minimal: false),
            new(TrustCtime: true, Minimal: true)
        ];
        Assert.Equal(
            [matchesByDefault, matchesWithoutCtime, matchesMinimal],
            checks.Select(check => StatRules.Matches(Recorded, onDisk, check)));
    }
}
