using System.Text;
using CsCheck;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Tests.Repository;

public sealed class ConfigTests
{
    [Fact]
    public void Any_text_is_read_as_git_reads_it_or_refused_as_git_refuses_it()
    {
        // Older versions turn the tabs inside a value into spaces.
        Needs.GitVersion(2, 45);
        using var folder = TestRepo.Empty();
        var start = Gen.OneOf("[a]\n", "\uFEFF[A \"S.\\\"x\"] ", "[a.B]\r\n", "# c\n[a-1]");
        var piece = Gen.OneOf(
            "\nk = ", "\n Key-2=", "\nbare\n", "v", "é", " ", "\t", "\"", "\"q #\"", "\\n", "\\\\", "\\\n", "\\\r\n",
            "\r\n", ";", "#", "\\x", "\n[b]", "[", "=");

        Seeded.Check(
            Gen.Select(start, piece.Array[0, 7], (first, rest) => first + "k=" + string.Concat(rest)), 150, text =>
            {
                var expected = folder.Write("config", text).Git("config", "-f", "config", "-l", "-z");
                List<ConfigEntry> Read() => ConfigParser.Read(folder.PathOf("config"), ConfigScope.Local);
                if (expected.ExitCode == 0)
                {
                    Assert.Equal(Pairs(expected), Read().Select(entry => $"{entry.Key}\n{entry.Value}"));
                }
                else
                {
                    Assert.Throws<CheckoutException>(Read);
                }
            });
    }

    [Fact]
    public void Any_file_says_after_an_edit_what_it_says_after_gits_and_keeps_its_comments()
    {
        Needs.GitVersion(2, 45);
        using var folder = TestRepo.Empty();
        var piece = Gen.OneOf(
            "[a]\n", "[A] ", "[b \"X\\\"\"]\r\n", "[b \"x\"] k = one\n", "[b \"x\"][a]", "\tk = v\n", "K\r\n",
            "k = \"a\\\n[b]\"\n", "j = \u00E9\u00FF ; kept\n", "# kept\n", "\n");
        var text = Gen.Select(
            Gen.OneOf("[c]\n", "\u00EF\u00BB\u00BF[c]\n", "# kept\n[a]\n"),
            piece.Array[0, 6],
            Gen.OneOf("", "", "j = end", "# kept"),
            (start, middle, end) => start + string.Concat(middle) + end);
        var value = Gen.OneOf("v", "é", " ", "\t", "\n", "\"", "\\", "#", ";").Array[0, 3].Select(string.Concat);
        var key = Gen.OneOf("a.k", "A.K", "a.new", "b.x.k", "b.X\".k", "d.é\\.e.k");

        Seeded.Check(Gen.Select(text, key, value.Null(0.35)), 150, edit =>
        {
            var (before, name, to) = edit;
            folder.Write("ours", Encoding.Latin1.GetBytes(before)).Write("gits", Encoding.Latin1.GetBytes(before));
            string[] words = to is null ? ["--unset-all", name] : ["--replace-all", name, to];
            folder.Git(["config", "-f", "gits", .. words]);

            ConfigFile.Set(WritePolicy.Default, folder.PathOf("ours"), (name, to));

            string Said(string file) =>
                Encoding.Latin1.GetString(folder.Git("config", "-f", file, "-lz").AssertSuccess().OutputBytes);
            Assert.Equal(Said("gits"), Said("ours"));
            Assert.Equal(before.Split("kept").Length, folder.Read("ours").Split("kept").Length);
        });
    }

    [Theory]
    [InlineData("", "[a]\n\tk = v\n")]
    [InlineData("[a] k = old\n[b]\n", "[a]\n\tk = v\n[b]\n")]
    [InlineData("[a]\nj = open\\", "[a]\nj = open\\\n\n\tk = v\n")]
    public void A_new_line_stands_by_itself(string before, string after)
    {
        using var folder = TestRepo.Empty().Write("config", before);

        ConfigFile.Set(WritePolicy.Default, folder.PathOf("config"), ("a.k", "v"), ("x.y", "z"), ("x.y", null));

        Assert.Equal(after, folder.Read("config"));
    }

    [Fact]
    public void Includes_and_scopes_come_in_gits_order_in_every_worktree()
    {
        Needs.GitVersion(2, 56);
        using var repo = TestRepo.Create()
            .Commit("main", ("a", ""))
            .Setup("worktree", "add", "-q", "-b", "fix/one", "../Linked");
        string[] conditions =
        [
            "gitdir:repo/", "gitdir:./", "gitdir:worktrees/L*", "gitdir/i:REPO/.GIT", "gitdir:~/", "worktree:Linked",
            "worktree/i:linked", "onbranch:fix/", "onbranch:main", "hasconfig:remote.*.url:https://**",
            "hasconfig:remote.*.url:ssh://**", "unknown:x"
        ];
        foreach (var (i, condition) in conditions.Index())
        {
            repo.Write($".git/inc/{i}", $"[t]\nfrom = {i}\n[include]\npath = nested\n")
                .Config($"includeIf.{condition}.path", $"inc/{i}");
        }

        repo.Write(".git/inc/nested", "[t]\nnested")
            .Config("remote.o.url", "https://host.invalid/x")
            .Config("extensions.worktreeConfig", "true");
        repo.At("../Linked").Setup("config", "--worktree", "t.from", "own");

        foreach (var place in new[] { repo, repo.At("../Linked") })
        {
            var config = Repositories.Open(
                new Invocation { Directory = place.Root, Settings = ["T.Sub.From=x=y"] }).Config;
            Assert.Equal(
                Pairs(place.Git("-c", "T.Sub.From=x=y", "config", "-l", "-z")),
                config.Entries.Select(entry => $"{entry.Key}\n{entry.Value}"));
        }
    }

    [Fact]
    public void A_file_that_includes_itself_or_is_malformed_is_named()
    {
        using var repo = TestRepo.Create().Config("include.path", "more");

        repo.Write(".git/more", "[include]\npath = more\n")
            .PCheckout("switch", "-c", "x")
            .AssertExit(128, "more", "includes itself");
        repo.Write(".git/more", "[a]\nb = \"open\n").PCheckout("switch", "-c", "x").AssertExit(128, "line 2", "more");
    }

    [Fact]
    public void Settings_survive_the_trip_to_a_child() =>
        Seeded.Check(Gen.Char["a '\\!=\"\n"].Array[0, 8], 200, value =>
            Assert.Equal(
                new string(value),
                CommandSettings.Decode(
                    Programs.WithSettings("'x.y'='z' 'x.bare'=", [$"a.b={new string(value)}"]))[2].Value));

    [Fact]
    public void Settings_from_the_environment_are_used_and_reach_hooks()
    {
        using var repo = TestRepo.Create().Commit("main", ("a", "1\n"))
            .Write("../system", "[core]\nautocrlf = true\n[t]\nv = system\n")
            .Write("../global", "[core]\nhooksPath = ../hooks\n[t]\nv = global\n")
            .WriteExecutable("../hooks/post-checkout", "#!/bin/sh\ngit config --get-all t.v\n");
        var environment = new Dictionary<string, string?>
        {
            ["GIT_CONFIG_NOSYSTEM"] = "0",
            ["GIT_CONFIG_SYSTEM"] = repo.PathOf("../system"),
            ["GIT_CONFIG_GLOBAL"] = repo.PathOf("../global"),
            ["GIT_CONFIG_COUNT"] = "1",
            ["GIT_CONFIG_KEY_0"] = "user.name",
            ["GIT_CONFIG_VALUE_0"] = "Counted",
            ["GIT_CONFIG_PARAMETERS"] = "'user.email'='passed@example.invalid' 't.v=inherited'",
        };

        repo.PCheckoutProcess(environment, "-c", "t.v=it's given", "checkout", "--detach", "main")
            .AssertExit(0, "system\nglobal\ninherited\nit's given\n");

        Assert.Equal("1\r\n", repo.Read("a"));
        Assert.Contains("Counted <passed@example.invalid>", repo.Read(".git/logs/HEAD"), StringComparison.Ordinal);
    }

    [Theory]
    [InlineData("2k", 2048L)]
    [InlineData("-1M", -1048576L)]
    [InlineData("0x10", 16L)]
    public void Numbers_take_gits_units(string text, long expected) =>
        Assert.Equal(expected, GitConfig.Of($"a.b={text}").GetInt("A.B"));

    [Fact]
    public void A_value_of_the_wrong_kind_names_its_key() =>
        Assert.Contains(
            "a.b",
            Assert.Throws<CheckoutException>(() => GitConfig.Of("a.b=maybe").GetBool("a.b")).Message,
            StringComparison.Ordinal);

    private static IEnumerable<string> Pairs(RunResult listing) =>
        Encoding.UTF8.GetString(listing.OutputBytes)
            .Split('\0')[..^1]
            .Select(pair => pair.Contains('\n') ? pair : pair + "\ntrue");
}
