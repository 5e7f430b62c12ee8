namespace ParallelCheckout.Tests.Windows;

/// <summary>Runs other test classes inside Wine, where the Windows build is judged by Git for Windows.</summary>
public sealed class InsideWineTests(Wine wine)
{
    private const string ClassesVariable = "PCHECKOUT_WINE_CLASSES";

    public static TheoryData<string> Classes =>
        Environment.GetEnvironmentVariable(ClassesVariable) is { Length: > 0 } chosen
            ? [.. chosen.Split(' ')]
            : [nameof(GitForWindowsTests), nameof(GitForWindowsNameTests), nameof(
                GitForWindowsProgramTests), nameof(GitForWindowsStashTests)];

    [Theory]
    [MemberData(nameof(Classes))]
    public void Git_for_Windows_agrees(string testClass)
    {
        Needs.Unix();
        Assert.SkipWhen(GitForWindows.Root is null, $"Needs {GitForWindows.Variable} to name a Git for Windows.");

        string output = wine.RunTests(testClass).AssertSuccess().Output;

        Assert.Matches("Total: [1-9]", output);
        TestContext.Current.SendDiagnosticMessage(
            $"{testClass}: {output[output.LastIndexOf("Total: ", StringComparison.Ordinal)..]}");
    }
}
