namespace ParallelCheckout.Tests.Packaging;

/// <summary>What <c>installer/build.sh</c> makes of the win-x64 build, built once on first use.</summary>
[CollectionDefinition(nameof(ReleaseFiles))]
public sealed class ReleaseFiles : ICollectionFixture<ReleaseFiles>
{
    internal const string DownloadUrl = "https://example.invalid/v1";

    private const string SamplesVariable = "PCHECKOUT_INSTALLERS";

    private readonly Lazy<TestRepo> folder;
    private readonly Lazy<string> samples;

    public ReleaseFiles(Wine wine)
    {
        folder = new(() => Build(wine));
        samples = new(MakeSamples);
    }

    internal TestRepo Folder => folder.Value;

    internal string Msi => Directory.GetFiles(Folder.Root, "pcheckout-*-x64.msi").Single();

    /// <summary>The folder that <c>samples.sh</c> wrote.</summary>
    internal string Samples => samples.Value;

    private static TestRepo Build(Wine wine)
    {
        var variables = new Dictionary<string, string?>
        {
            ["PCHECKOUT_WIN_BUILD"] = wine.Build,
            ["PCHECKOUT_DOWNLOAD_URL"] = DownloadUrl,
        };
        Array.ForEach(["wixl", "msibuild", "perl", "zip"], program => Needs.Program(program));
        var output = TestRepo.Empty();
        string script = Path.Combine(Wine.SourceFolder, "installer", "build.sh");
        RunResult.Of(script, output.Root, ["."], environment: variables).AssertSuccess();
        return output;
    }

    private string MakeSamples()
    {
        if (OperatingSystem.IsWindows())
        {
            // Windows has no wixl, and nobody's own machine gets an installation unasked.
            string? ready = Environment.GetEnvironmentVariable(SamplesVariable);
            Assert.SkipWhen(
                string.IsNullOrEmpty(ready), $"Needs installers that were built on Linux, in {SamplesVariable}.");
            return ready!;
        }

        string script = Path.Combine(Wine.SourceFolder, "tests", "ParallelCheckout.Tests", "Packaging", "samples.sh");
        RunResult.Of(script, Folder.Root, [Msi, "samples"]).AssertSuccess();
        return Folder.PathOf("samples");
    }
}
