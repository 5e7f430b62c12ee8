using System.Diagnostics;
using System.Globalization;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Tests.Objects.Indexing;

public sealed class PackFuzzTests
{
    private const int QuickCases = 400;

    /// <summary>PCHECKOUT_FUZZ=FIRST:SECONDS goes on from that seed for that long.</summary>
    [Fact]
    public void A_damaged_pack_is_refused_cleanly_or_indexed_as_git_does()
    {
        int[] asked = [.. (Environment.GetEnvironmentVariable("PCHECKOUT_FUZZ") ?? "0:0")
            .Split(':')
            .Select(number => int.Parse(number, CultureInfo.InvariantCulture))];
        var clock = Stopwatch.StartNew();
        int cases = 0, accepted = 0;
        for (; asked[1] == 0 ? cases < QuickCases : clock.Elapsed.TotalSeconds < asked[1]; cases++)
        {
            int seed = asked[0] + cases;
            var failure = Record.Exception(() => accepted += IsAccepted(new Random(seed)) ? 1 : 0);
            Assert.True(failure is null, $"Seed {seed}: {failure}");
        }

        TestContext.Current.TestOutputHelper!.WriteLine($"{cases} packs, {accepted} accepted");
        Assert.True(asked[1] > 0 || accepted is > 0 and < QuickCases / 2, $"{accepted} were accepted.");
    }

    private static bool IsAccepted(Random random)
    {
        var pack = RandomPack.Of(random, mostBlobs: 8);
        using var folder = new IndexingFolder
        {
            Workers = 1,
            CacheBytes = 1L << random.Next(20),
            IsSelfContained = random.Next(4) > 0,
        };
        ObjectId name;
        try
        {
            name = folder.Index(new MemoryStream(Damaged(pack, random)), pack.Format);
        }
        catch (CheckoutException)
        {
            Assert.Empty(Directory.GetFiles(Path.Join(folder.Path, ".."), "*", SearchOption.AllDirectories));
            return false;
        }

        folder.AssertAsGit(name, pack.Format);
        return true;
    }

    /// <summary>Most damage is done behind a true checksum, or it would reach no parser.</summary>
    private static byte[] Damaged(SentPack pack, Random random)
    {
        int at = random.Next(pack.Entries.Count);
        var entry = pack.Entries[at];
        int head = Math.Min(entry.Data.Length, 12);
        switch (random.Next(8))
        {
            case 0:
                return Mutations.Of(pack.ToBytes(), random);
            case 1:
                return pack.Sealed(Mutations.Of(pack.ToBytes()[..^pack.Format.IdLength], random));
            case 2:
                pack.Entries[at] = entry with { Data = Mutations.Of(entry.Data, random) };
                break;
            case 3:
                pack.Entries[at] =
                    entry with { Data = [.. Mutations.Of(entry.Data[..head], random), .. entry.Data[head..]] };
                break;
            case 4:
                pack.Entries[at] = entry with { ClaimedLength = random.NextInt64(1L << random.Next(63)) };
                break;
            case 5:
                pack.Entries[at] = entry with { Kind = random.Next(8), Base = random.Next(at + 1) };
                break;
            case 6:
                pack.Entries.Insert(random.Next(at, pack.Entries.Count), entry);
                break;
            default:
                pack.ClaimedCount = random.NextInt64(1L << random.Next(33));
                break;
        }

        return pack.ToBytes();
    }
}
