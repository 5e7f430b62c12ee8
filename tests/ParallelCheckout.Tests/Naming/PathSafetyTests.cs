using System.Text;
using CsCheck;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Tests.Naming;

public sealed class PathSafetyTests
{
    private static readonly string[] Pieces =
    [
        ".git", ".GiT", "git~1", "GIT~1", "git~2", ".gitmodules", ".GitModules", "gitmod~1", "GITMOD~4", "gitmod~5",
        "gi7eba~9", "GI7EB~10", "gi7eb~01",
        "~1234567", ".g", "it", "modules", ".", "..", " ", ":", "::$DATA", "/", "/", "x\\", "a", "\u200c", "\ufeff",
        "\u206f", "é",
    ];

    [Theory]
    [InlineData(false, false)]
    [InlineData(true, false)]
    [InlineData(false, true)]
    [InlineData(true, true)]
    public void A_path_is_unsafe_exactly_when_git_refuses_it(bool protectNtfs, bool protectHfs)
    {
        Needs.Unix();
        var rules = new NameRules { ProtectNtfs = protectNtfs, ProtectHfs = protectHfs };
        var paths = Gen.OneOf(Pieces).Array[1, 4].Select(pieces => string.Concat(pieces));
        var entries = Gen.Select(paths, Gen.OneOf(EntryMode.File, EntryMode.Symlink)).Array[4000]
            .Generate(new PCG(1, 1), null, out _)
            .Select((entry, i) => (Path: $"{i}/{entry.Item1}", Mode: entry.Item2))
            .ToArray();
        using var repo = TestRepo.Create();

        string input = string.Concat(entries.Select(
            entry => $"{Convert.ToString((int)entry.Mode, 8)} {ObjectFormat.Sha1.EmptyBlob}\t{entry.Path}\0"));
        repo.GitWithInput(
            Encoding.UTF8.GetBytes(input),
            "-c",
            $"core.protectNTFS={protectNtfs}",
            "-c",
            $"core.protectHFS={protectHfs}",
            "update-index",
            "-z",
            "--index-info")
                .AssertSuccess();
        var accepted = repo.Git("ls-files", "-z").Output.Split('\0').ToHashSet();

        Assert.InRange(accepted.Count, 1000, 3900);
        Assert.Empty(entries.Where(entry =>
            accepted.Contains(entry.Path) != (PathSafety.Fault(GitPath.From(entry.Path), entry.Mode, rules) is null))
            .ToArray());
    }

    [Theory]
    [InlineData("git~1/hooks/post-checkout")]
    [InlineData(".git. /config")]
    [InlineData(".git::$INDEX_ALLOCATION/config")]
    [InlineData("..\\outside")]
    [InlineData("\\.git\\config")]
    public void Turning_protection_off_does_not_open_a_Windows_volume(string path) =>
        Assert.NotNull(
            PathSafety.Fault(GitPath.From(path), EntryMode.File, NameRules.Windows with { ProtectNtfs = false }));
}
