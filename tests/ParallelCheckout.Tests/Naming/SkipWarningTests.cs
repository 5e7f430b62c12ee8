using ParallelCheckout.Naming;
using ParallelCheckout.SkippedPaths;

namespace ParallelCheckout.Tests.Naming;

public sealed class SkipWarningTests : IDisposable
{
    private readonly TestRepo repo = TestRepo.Create().Config("pcheckout.nameRules", "windows");

    public void Dispose() => repo.Dispose();

    [Fact]
    public void New_paths_are_grouped_by_cause_and_each_cure_is_given_once()
    {
        repo.Commit("main", ("a/aux.c", ""), ("b:c", ""), ("Util.h", ""), ("util.h", ""), ("z/nul", ""));

        string warning = repo.PCheckout("checkout", "-q", "main").AssertSuccess().Error;

        Assert.Equal(
            [
                "warning: 4 paths are kept in the index, marked skip-worktree.",
                "Windows reserves the name for a device:",
                "\ta/aux.c",
                "\tz/nul",
                "Windows allows no control character and none of < > : \" \\ | ? * in a name:",
                "\tb:c",
                SkipWarning.Cure(NameFault.ReservedName),
                "The name differs only in case from another:",
                "\tUtil.h, which loses to 'util.h'",
                SkipWarning.Cure(NameFault.CaseCollision),
                SkipWarning.EditAdvice,
            ],
            warning.Split('\n')[..^2]);
    }

    [Fact]
    public void Many_are_counted_and_later_commands_say_one_line_or_nothing()
    {
        IEnumerable<TestFile> Files(string content) =>
            Enumerable.Range(10, 25).Select(n => (TestFile)($"aux.{n}", content));
        repo.Commits([("main", Files("1")), ("same", Files("1").Append(("other", ""))), ("changed", Files("2"))]);

        repo.PCheckout("checkout", "main").AssertExit(0, "\taux.19\n\tand 15 more");

        Assert.Equal("", repo.PCheckout("switch", "-q", "same").AssertSuccess().Error);
        Assert.Equal(
            "warning: still skipped: 'aux.10', 'aux.11', 'aux.12' and 22 more. 'pcheckout doctor' says why.\n",
            repo.PCheckout("switch", "-q", "changed").AssertSuccess().Error);
    }
}
