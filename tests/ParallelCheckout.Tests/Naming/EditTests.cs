using CsCheck;
using ParallelCheckout.Naming;

namespace ParallelCheckout.Tests.Naming;

/// <summary>Reading and changing the files that are skipped.</summary>
public sealed class EditTests(NtfsVolume ntfs) : IDisposable
{
    private const string Invalid = "a/aux/b:c.txt", Loser = "lib/Util.h", Winner = "lib/util.h";

    private readonly TestRepo scratch = TestRepo.Empty();

    public void Dispose() => scratch.Dispose();

    [Theory]
    [InlineData(Invalid, "b_c.txt", false)]
    [InlineData(Loser, "Util.h", false)]
    [InlineData(Invalid, "b_c.txt", true)]
    [InlineData(Loser, "Util.h", true)]
    public void The_editor_gets_the_files_line_endings_and_its_text_is_staged(string path, string name, bool onNtfs)
    {
        var repo = CheckOut(onNtfs).Config("core.autocrlf", "true");
        string script = $"""cp "$1" '{scratch.PathOf("..")}'; printf 'two\r\n' >>"$1" """;

        Edit(repo.At("lib"), "../" + path, script).AssertExit(0, "Staged");

        Assert.Equal("base\r\n", scratch.Read($"../{name}"));
        Assert.Equal("base\ntwo", repo.GitText("show", $":{path}"));
        Assert.Equal($"M  {path}", repo.GitText("status", "--porcelain"));
        Assert.Equal([Invalid, Loser], repo.Marked());
        Assert.Equal("winner\n", repo.Read(Winner));
        Assert.Empty(Directory.GetFileSystemEntries(repo.PathOf(".git/pcheckout/edit")));
    }

    [Theory]
    [InlineData(Invalid, false)]
    [InlineData(Invalid, true)]
    [InlineData(Loser, true)]
    public void A_conflict_is_resolved_once_its_markers_are_gone(string path, bool onNtfs)
    {
        Needs.GitVersion(2, 45);
        var repo = CheckOut(onNtfs);
        repo.Setup("branch", "ours").Setup("branch", "theirs")
            .Commits([("ours", Files(path, "ours\n")), ("theirs", Files(path, "theirs\n"))]);
        repo.PCheckout("switch", "ours").AssertSuccess();
        repo.PCheckout("merge", "theirs").AssertExit(1, "pcheckout edit PATH");

        Edit(repo, path, "true").AssertExit(1, "was not saved");
        Edit(repo, path, """echo more >>"$1" """).AssertExit(1, "still has conflict markers");
        Edit(repo, path, """sed -i '/^[<=>]/d' "$1" """).AssertExit(0, "Resolved");
        repo.Setup("commit", "--no-edit");

        Assert.Equal("ours\ntheirs\nmore", repo.GitText("show", $"HEAD:{path}"));
        Assert.Equal("winner\n", repo.Read(Winner));
        repo.AssertSkips(Invalid, Loser);
    }

    [Theory]
    [InlineData("exit 1", "problem with the editor")]
    [InlineData($"git update-index --cacheinfo 100644,$(git rev-parse :z),{Loser}", "has changed in the index")]
    public void Text_that_is_not_staged_is_kept_and_its_place_named(string then, string cause)
    {
        var repo = CheckOut(onNtfs: false);

        string error = Edit(repo, Loser, $"""echo mine >"$1"; {then}""").AssertExit(1, cause).Error;

        Assert.Equal("mine\n", File.ReadAllText(error.Split('\'')[^2]));
        Assert.NotEqual("mine", repo.GitText("show", $":{Loser}"));
    }

    [Fact]
    public void A_backslash_in_the_name_is_not_taken_for_a_folder()
    {
        var repo = scratch.Init().Config("pcheckout.nameRules", "windows").Commit("main", (@"d/a\b", "1"), ("d/z", ""));
        repo.PCheckout("checkout", "main").AssertSuccess();

        Edit(repo.At("d"), @"a\b", """echo mine >"$1" """).AssertExit(0, "Staged");

        Assert.Equal("mine", repo.GitText("show", @":d/a\b"));
    }

    [Fact]
    public void A_copy_that_cannot_be_removed_does_not_fail_what_is_staged()
    {
        var repo = CheckOut(onNtfs: false);

        // Even root cannot remove from .NET a file whose name is not UTF-8.
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Other systems have no such names.");
        Edit(repo, Loser, """echo mine >"$1"; : >"$1$(printf '\377')" """).AssertExit(0, "Staged", "still in use");

        Assert.Equal("mine", repo.GitText("show", $":{Loser}"));
    }

    [Fact]
    public void Nothing_is_staged_without_a_change_or_for_a_path_that_is_not_skipped()
    {
        var repo = CheckOut(onNtfs: false);

        Edit(repo, Invalid, "true").AssertExit(0, "unchanged");
        Edit(repo, Winner, "false").AssertExit(1, "open the file itself");
        Edit(repo, "a/aux", "false").AssertExit(1, "not in the index");

        repo.AssertSkips(Invalid, Loser);
    }

    [Fact]
    public void Any_name_gets_one_that_Windows_holds_with_the_same_extension()
    {
        static void Check(byte[] stem, string extension)
        {
            var path = new GitPath([.. stem, .. GitPath.From(extension).Span]);
            string held = WindowsNames.ForCopy(path);
            Assert.Equal(NameFault.None, WindowsNames.Fault(GitPath.From(held)));
            Assert.EndsWith(extension, held, StringComparison.Ordinal);
        }

        Assert.All(["aux", "NUL ", "com¹", "a."], stem => Check(GitPath.From(stem).Span.ToArray(), ""));
        Seeded.Check(Gen.Byte[1, 255].Array[1, 300], count: 200, stem => Check(stem, ".c"));
    }

    [Theory]
    [InlineData("grep -n base", false)]
    [InlineData("grep -n base", true)]
    [InlineData("grep -n --untracked base", true)]
    [InlineData($"grep -n base {Invalid} {Loser}", false)]
    public void Grep_searches_them_from_the_index(string command, bool onNtfs) => Assert.Equal(
        $"{Invalid}:1:base\n{Loser}:1:base\n", CheckOut(onNtfs).PCheckout(command.Split(' ')).AssertSuccess().Output);

    private static TestFile[] Files(string changed, string text) =>
    [
        .. new[] { Invalid, Loser }.Select(path => (TestFile)(path, path == changed ? text : "base\n")),
        (Winner, "winner\n"),
        ("z", ""),
    ];

    private static RunResult Edit(TestRepo repo, string path, string script) =>
        repo.PCheckout("-c", $"core.editor=f() {{ {script}; }}; f", "edit", path);

    private TestRepo CheckOut(bool onNtfs)
    {
        Needs.Unix();
        var repo = (onNtfs ? ntfs.NewFolder() : scratch).Init().Config("pcheckout.nameRules", "windows");
        repo.Commit("main", Files("", "")).PCheckout("checkout", "main").AssertExit(0, "pcheckout edit PATH");
        return repo;
    }
}
