using CsCheck;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.SkippedPaths;

namespace ParallelCheckout.Tests.Naming;

public sealed class SkipListTests : IDisposable
{
    private const string Version1 =
        "pcheckout skipped paths 1\n"
        + "absent\tcase-collision\tLib/Util.h\tlib/util.h\n"
        + "written\treserved-name\taux.c\t\n"
        + "absent\tnot-unicode\t\"a\\t\\351\"\t\n"
        + "outside\tfinal-dot-or-space\tfar/dot.\t\n"
        + "released\tforbidden-character\t10:30 .txt\t\n";

    private readonly TestRepo folder = TestRepo.Empty();

    public void Dispose() => folder.Dispose();

    [Fact]
    public void Version_1_is_read()
    {
        Skip[] skips =
        [
            new(GitPath.From("Lib/Util.h"), NameFault.CaseCollision, GitPath.From("lib/util.h")),
            new(GitPath.From("aux.c"), NameFault.ReservedName, State: SkipState.Written),
            new(new GitPath([(byte)'a', 9, 0xE9]), NameFault.NotUnicode),
            new(GitPath.From("far/dot."), NameFault.FinalDotOrSpace, State: SkipState.Outside),
            new(GitPath.From("10:30 .txt"), NameFault.ForbiddenCharacter, State: SkipState.Released),
        ];

        Assert.Equal(skips, Read(Version1));
        Assert.Equal(skips, Read($"\uFEFF{Version1.ReplaceLineEndings("\r\n")}"));
    }

    [Fact]
    public void Version_2_is_read_and_written_byte_for_byte()
    {
        const string New = "1111111111111111111111111111111111111111", Old = "2222222222222222222222222222222222222222";
        const string Version2 = "pcheckout skipped paths 2\n"
            + "absent\tcase-collision\tLib/Util.h\tlib/util.h\n"
            + $"absent\treserved-name\taux.c\t\t100755\t{New}\t{Old}\n"
            + $"absent\treserved-name\tnul\t\t120000\t{New}\t\n";
        Skip[] skips =
        [
            new(GitPath.From("Lib/Util.h"), NameFault.CaseCollision, GitPath.From("lib/util.h")),
            new(GitPath.From("aux.c"), NameFault.ReservedName)
            {
                Staged = new(new TreeItem(EntryMode.Executable, ObjectId.Parse(New)), ObjectId.Parse(Old)),
            },
            new(GitPath.From("nul"), NameFault.ReservedName)
            {
                Staged = new(new TreeItem(EntryMode.Symlink, ObjectId.Parse(New)), default),
            },
        ];

        Assert.Equal(skips, Read(Version2));
        SkipList.Write(folder.Root, skips, WritePolicy.Default);
        Assert.Equal(Version2, folder.Read(SkipList.RelativePath));
    }

    [Fact]
    public void Any_bytes_survive_as_a_path()
    {
        var paths = Gen.Byte[1, 255].Array[1, 6].Select(bytes => new GitPath(bytes)).Array[500]
            .Generate(new PCG(1, 1), null, out _)
            .Distinct();
        Skip[] skips = [.. paths.Select(path => new Skip(path, NameFault.NameCollision, path))];

        SkipList.Write(folder.Root, skips, WritePolicy.Default);

        Assert.Equal(skips, SkipList.Read(folder.Root).Values);
    }

    [Theory]
    [InlineData("")]
    [InlineData("pcheckout skipped paths 3\n")]
    [InlineData("pcheckout skipped paths 2\nabsent\treserved-name\ta\t\t100644\tx\t\n")]
    [InlineData("pcheckout skipped paths 1\nabsent\treserved-name\n")]
    [InlineData("pcheckout skipped paths 1\nabsent\twhim\ta\t\n")]
    [InlineData("pcheckout skipped paths 1\nabsent\treserved-name\t\"a\t\n")]
    public void A_damaged_or_later_list_is_named_with_its_cure(string text) =>
        Assert.Contains(
            "doctor --fix", Assert.Throws<CheckoutException>(() => Read(text)).Message, StringComparison.Ordinal);

    private Skip[] Read(string text) => [.. SkipList.Read(folder.Write(SkipList.RelativePath, text).Root).Values];
}
