using System.Text.Json.Nodes;
using ParallelCheckout.Cli;
using ParallelCheckout.Commands.Diagnostics;
using ParallelCheckout.FileSystem;
using ParallelCheckout.FileSystem.Windows;
using ParallelCheckout.Tests.Naming;

namespace ParallelCheckout.Tests.Windows;

public sealed class DoctorTests
{
    [Fact]
    public void A_sound_repository_passes_and_is_left_as_it_was()
    {
        using var repo = TestRepo.Create()
            .Commit("main", (".gitattributes", "* text=auto\n"), ("old.txt", "a\r\n"), ("new.txt", "a\n"))
            .Checkout("main");
        string before = repo.Snapshot();

        string report = repo.PCheckout("doctor", "--fix").AssertSuccess().Output;

        Assert.Matches(
            @"(?s)file-system: \w.*storage: .*antivirus: closing a new file takes \d.*short-names: .*symlinks: "
                + @".*\nok      repository: ",
            report);
        Assert.Equal(before, repo.Snapshot());
    }

    [Fact]
    public void Outside_a_repository_the_machine_is_examined()
    {
        using var folder = TestRepo.Empty();

        Assert.Contains(
            "only the machine", folder.PCheckout("doctor").AssertSuccess().Output, StringComparison.Ordinal);

        Assert.Empty(Directory.GetFileSystemEntries(folder.Root));
    }

    [Fact]
    public void Case_and_short_names_are_found_by_trying()
    {
        using var folder = TestRepo.Empty();

        string report = new AliasingVolume { MakesShortNames = true }
            .PCheckout(folder, "doctor")
            .AssertSuccess().Output;

        Assert.Matches("(?s)ignores case.*note    short-names: 8.3 names are made", report);
    }

    [Theory]
    [InlineData("mkdir")]
    [InlineData("write")]
    public void A_folder_that_cannot_be_written_is_a_problem(string failingVerb)
    {
        using var folder = TestRepo.Empty();

        var result = folder.PCheckout(Failing(failingVerb, FileError.NoSpace), "doctor").AssertExit(1);

        Assert.Contains(
            "problem writing: nothing can be written here: as arranged", result.Output, StringComparison.Ordinal);
        Assert.Empty(Directory.GetFileSystemEntries(folder.Root));
    }

    [Fact]
    public void The_files_bound_to_show_as_modified_are_those_that_git_shows()
    {
        using var repo = TestRepo.Create().Commit(
            "main",
            (".gitattributes", "*.txt text\n*.auto text=auto\n*.bat eol=crlf\n*.id ident\n*.bin -text\n"),
            ("crlf.txt", "a\r\n"),
            ("lf.txt", "a\n"),
            ("crlf.auto", "a\r\n"),
            ("d/mixed.bat", "a\r\nb\n"),
            ("d/lf.bat", "a\n"),
            ("expanded.id", "$Id: 1234 $\n"), ("bare.id", "$Id$\n"), ("crlf.bin", "a\r\n")).Checkout("main");

        string[] found = PathsOf(Check(repo.PCheckout("doctor", "--json").AssertExit(1), "always-modified", "problem"));

        Array.ForEach(
            repo.GitText("ls-files").Split('\n'),
            path => File.SetLastWriteTimeUtc(repo.PathOf(path), DateTime.UnixEpoch));
        Assert.Equal(["crlf.txt", "d/mixed.bat", "expanded.id"], found);
        Assert.Equal(found, repo.GitText("diff", "--name-only").Split('\n'));
    }

    [Fact]
    public void A_file_committed_past_LFS_is_bound_to_show_as_modified()
    {
        string pointer = $"version https://git-lfs.github.com/spec/v1\noid sha256:{new string('a', 64)}\nsize 1\n";
        using var repo = TestRepo.Create()
            .Commit(
                "main",
                (".gitattributes", "*.psd filter=lfs\n"),
                ("raw.psd", "content"),
                ("pointer.psd", pointer),
                ("empty.psd", ""))
            .Checkout("main");
        repo.PCheckout("doctor").AssertSuccess();

        var result = repo.Config("filter.lfs.clean", "git-lfs clean -- %f").PCheckout("doctor", "--json");

        Assert.Equal(["raw.psd"], PathsOf(Check(result, "always-modified", "problem")));
    }

    [Fact]
    public void Skipped_paths_are_listed_and_one_that_git_dropped_is_put_back()
    {
        using var repo = TestRepo.Create()
            .Config("pcheckout.nameRules", "windows")
            .Commit("main", ("aux.c", ""), ("A", "1"), ("a", "2"));
        repo.PCheckout("checkout", "main").AssertSuccess();
        var skipped = Check(repo.PCheckout("doctor", "--json").AssertSuccess(), "skipped", "note");
        Assert.Equal(["A", "aux.c"], PathsOf(skipped));
        Assert.Contains("pull with pcheckout", (string?)skipped["cure"], StringComparison.Ordinal);

        repo.Setup("update-index", "--force-remove", "aux.c")
            .Config("hook.pcheckout-guard.event", "")
            .Setup("config", "--remove-section", "hook.pcheckout-guard");
        Sandbox.Delete(repo.PathOf(".git/hooks"));
        var broken = repo.PCheckout("doctor", "--json").AssertExit(1);
        var mended = repo.PCheckout("doctor", "--fix", "--json").AssertSuccess();

        Assert.Equal(["aux.c"], PathsOf(Check(broken, "dropped-from-index", "problem")));
        Assert.Equal(["aux.c"], PathsOf(Check(mended, "dropped-from-index", "fixed")));
        Assert.Equal(
            (true, null),
            ((bool)Check(broken, "commit-guard", "problem")["fixable"]!,
             (string?)Check(mended, "commit-guard", "fixed")["cure"]));
        repo.AssertClean();
    }

    [Fact]
    public void A_path_that_a_commit_dropped_is_staged_again()
    {
        using var repo = TestRepo.Create()
            .Config("pcheckout.nameRules", "windows")
            .Commit("main", ("aux.c", "x"), ("a", ""));
        repo.PCheckout("checkout", "main").AssertSuccess();
        repo.Setup("update-index", "--force-remove", "aux.c")
            .Setup(
                "update-ref",
                "-m",
                "commit: Drop",
                "HEAD",
                repo.GitText("commit-tree", "-p", "HEAD", "-m", "Drop", repo.GitText("write-tree")));

        Assert.Contains(
            $"aux.c: deleted by {repo.Id("HEAD")}",
            repo.PCheckout("doctor").AssertExit(1).Output,
            StringComparison.Ordinal);
        repo.PCheckout("doctor", "--fix").AssertSuccess();

        Assert.Equal("A  aux.c", repo.GitText("status", "--porcelain"));
    }

    [Fact]
    public void Settings_that_make_git_see_changes_are_put_right()
    {
        string far = string.Join('/', Enumerable.Repeat(new string('d', 74), 4));
        using var repo = TestRepo.Create()
            .Config("core.symlinks", "false")
            .Commit("main", TestFile.Link("link", "a"), (far, ""));
        repo.PCheckout("checkout", "main").AssertSuccess();
        repo.Config("core.symlinks", "true").Config("pcheckout.nameRules", "windows");
        var noLinks = Failing("link", FileError.NoLinks);

        var result = repo.PCheckout(noLinks, "doctor", "--json").AssertExit(1);
        Assert.Equal(
            ["link", far],
            [
                .. PathsOf(Check(result, "plain-links", "problem")),
                .. PathsOf(Check(result, "git-long-paths", "problem"))
            ]);
        repo.PCheckout(noLinks, "doctor", "--fix").AssertSuccess();

        Assert.Equal("true", repo.GitText("config", "core.longpaths"));
        repo.AssertClean();
    }

    [Fact]
    public void An_unfinished_operation_is_named_and_left_to_the_user()
    {
        using var repo = TestRepo.Create();
        LockedFileTests.ThreeFiles(repo);
        repo.PCheckout(Failing("create", FileError.NoSpace), "switch", "topic").AssertExit(1);

        Assert.Matches(
            "problem unfinished: .*topic.*\n.*pcheckout resume",
            repo.PCheckout("doctor", "--fix").AssertExit(1).Output);

        Assert.True(repo.Exists(".git/index.lock"));
    }

    [Fact]
    public void A_stock_Windows_gets_a_cure_for_each_cost_and_a_tuned_one_none()
    {
        var stock = new MachineFacts(
            "NTFS",
            StorageKind.Rotating,
            null,
            new(null, false, false),
            new(TimeSpan.FromMilliseconds(4), true, true, WindowsErrors.NoPrivilegeCause));
        var tuned = new MachineFacts(
            "ReFS",
            StorageKind.Solid,
            "git",
            new(VolumeState.DevDrive | VolumeState.Trusted, true, true),
            new(TimeSpan.FromMicroseconds(40), true, false, null));

        Assert.Equal(
            ["storage", "git", "antivirus", "short-names", "symlinks", "dev-drive", "long-paths"], Advised(stock));
        Assert.Empty(Advised(tuned));
        Assert.Equal(["build"], Advised(tuned with { Runtime = new(10, 0) }));
        Assert.Equal(["dev-drive"], Advised(tuned with { Windows = new(VolumeState.DevDrive, true, true) }));

        static IEnumerable<string> Advised(MachineFacts facts) =>
            MachineChecks.Judge(facts)
                .Where(line => line is { Health: Health.Note, Cure: not null })
                .Select(line => line.Check);
    }

    private static Func<Session, Session> Failing(string failingVerb, FileError error) =>
        WatchedWorkTree.With((verb, path) =>
        {
            if (verb == failingVerb)
            {
                throw new FileSystemException(error, verb, path, "as arranged");
            }
        });

    private static JsonNode Check(RunResult result, string name, string status) =>
        Assert.Single(
            JsonNode.Parse(result.Output)!["checks"]!.AsArray(),
            check => (string?)check!["check"] == name && (string?)check["status"] == status)!;

    private static string[] PathsOf(JsonNode check) =>
        [.. check["paths"]!.AsArray().Select(path => (string)path!["path"]!)];
}
