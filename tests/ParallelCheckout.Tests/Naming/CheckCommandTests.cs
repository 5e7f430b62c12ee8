using System.Text.Json;

namespace ParallelCheckout.Tests.Naming;

public sealed class CheckCommandTests
{
    [Fact]
    public void Every_kind_of_fault_is_found_without_a_work_tree()
    {
        string tooLong = $"{new string('d', 200)}/{new string('f', 60)}", nearly = new('n', 210);
        using var repo = TestRepo.Create("--bare").Commit(
            "main",
            ("conf/aux.ini", ""), ("auxiliary.txt", ""), ("logs/10:30.txt", ""), ("dot.", ""), ("git~1/x", ""),
            ("Lib/Util.h", ""), ("Lib/only.h", ""), ("lib/util.h", ""),
            ("LONGRE~1.TXT", ""), ("longreport.txt", ""), ("OTHER~1.TXT", ""),
            (tooLong, ""), (nearly, ""), TestFile.Link("latest", "auxiliary.txt"));

        Assert.Equal(
            [
                "LONGRE~1.TXT short-name-collision",
                "Lib/Util.h case-collision",
                "conf/aux.ini reserved-name",
                $"{tooLong} long-path",
                "dot. final-dot-or-space", "git~1/x unsafe-path", "logs/10:30.txt forbidden-character",
                "Lib folder-case", $"{nearly} long-path", "latest symlink",
            ],
            repo.PCheckout("check", "--format=json").AssertExit(1).Reasons("findings"));
        string text = repo.PCheckout("check", "main").AssertExit(1).Output;
        Assert.Contains(
            "error: Lib/Util.h: it differs only in case from 'lib/util.h' [case-collision]\n",
            text,
            StringComparison.Ordinal);
        Assert.EndsWith("7 errors, 2 warnings, 1 note.\n", text, StringComparison.Ordinal);
    }

    [Fact]
    public void What_does_check_out_fails_only_under_strict()
    {
        using var repo = TestRepo.Create()
            .Commit("plain", ("a", ""))
            .Commit("main", TestFile.Link("l", "a"), TestFile.Link("m", "a"));

        Assert.Equal(
            "Every path checks out on Windows.\n", repo.PCheckout("check", "--strict", "plain").AssertSuccess().Output);
        Assert.StartsWith(
            "note: l and 1 more: ", repo.PCheckout("check").AssertSuccess().Output, StringComparison.Ordinal);
        Assert.Contains(
            "\nnote: m: ", repo.PCheckout("check", "--strict").AssertExit(1).Output, StringComparison.Ordinal);
        repo.PCheckout("check", "nowhere").AssertExit(128, "nowhere");
        repo.PCheckout("check", "--format=xml").AssertExit(129, "xml");
    }

    [Fact]
    public void A_name_stays_text_in_SARIF_and_on_a_terminal()
    {
        using var repo = TestRepo.Create().Commit("main", ("é [x](y) {0}:", ""), ("\u001b[2J", ""));

        var log = JsonElement.Parse(repo.PCheckout("check", "--format=sarif").AssertExit(1).OutputBytes);
        var run = log.GetProperty("runs")[0];
        var result = run.GetProperty("results")[1];

        Assert.Equal("2.1.0", log.GetProperty("version").GetString());
        Assert.Equal(
            "forbidden-character",
            run.GetProperty("tool").GetProperty("driver").GetProperty("rules")[0].GetProperty("id").GetString());
        Assert.Equal("error", result.GetProperty("level").GetString());
        Assert.StartsWith(
            @"é \[x\](y) {{0}}:",
            result.GetProperty("message").GetProperty("text").GetString(),
            StringComparison.Ordinal);
        Assert.Equal(
            "%C3%A9%20%5Bx%5D%28y%29%20%7B0%7D%3A",
            result.GetProperty("locations")[0]
                .GetProperty("physicalLocation")
                .GetProperty("artifactLocation")
                .GetProperty("uri")
                .GetString());
        Assert.DoesNotContain('\u001b', repo.PCheckout("check").Output);
    }
}
