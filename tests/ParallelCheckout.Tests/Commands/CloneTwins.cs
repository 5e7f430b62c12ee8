using System.Text.Json;
using ParallelCheckout.Cli;

namespace ParallelCheckout.Tests.Commands;

/// <summary>Two folders, in which git and pcheckout each clone to "c".</summary>
internal sealed class CloneTwins : IDisposable
{
    private readonly TwinRepos twins = new(TestRepo.Empty(), TestRepo.Empty());

    /// <summary>Where pcheckout starts.</summary>
    public TestRepo Home => twins.Subject;

    public TestRepo Clone => Home.At("c");

    /// <summary>Gives a command in the tests' process a program for git to start.</summary>
    public static Session WithStandIn(Session session) =>
        session with { Invocation = session.Invocation with { OwnCommand = [TestRepo.Executable] } };

    public static JsonElement DownloadOf(RunResult result) =>
        JsonDocument.Parse(result.AssertSuccess().Output).RootElement.GetProperty("download");

    /// <summary>Demands the same repository of both, and returns what pcheckout reports of its download.</summary>
    public JsonElement Run(string url, params string[] options)
    {
        // With one thread a server sends the same pack twice.
        string[] settings = ["-c", "pack.threads=1"];
        twins.Reference.Setup([.. settings, "clone", .. options, url, "c"]);
        var result = Home.PCheckout(WithStandIn, [.. settings, "clone", "--json", .. options, url, "c"]);
        var download = DownloadOf(result);

        bool isBare = options.Contains("--bare");
        twins.At("c").AssertSame(isBare ? SnapshotParts.Head | SnapshotParts.Refs : SnapshotParts.All);
        Assert.Equal(Origin.Settings(twins.Reference.At("c")), Origin.Settings(Clone));
        Assert.Equal(Storage(twins.Reference.At("c")), Storage(Clone));
        Clone.Setup("fsck", "--full");
        return download;
    }

    public void Dispose() => twins.Dispose();

    /// <summary>
    /// Every file of the object store, and the list of shallow commits, with its mode and content. An older git writes
    /// no .rev file.
    /// </summary>
    private static IEnumerable<string> Storage(TestRepo clone)
    {
        var folder = clone.Exists(".git") ? clone.At(".git") : clone;
        return Directory.GetFiles(folder.PathOf("objects"), "*", SearchOption.AllDirectories)
            .Concat(Directory.GetFiles(folder.Root, "shallow*"))
            .Where(file => Needs.HasGit(2, 41) || Path.GetExtension(file) != ".rev")
            .Order(StringComparer.Ordinal)
            .Select(file => $"{Path.GetRelativePath(folder.Root, file)} {Mode(file)} {Digest(file)}");
    }

    private static string Mode(string file) =>
        OperatingSystem.IsWindows() ? $"{new FileInfo(file).IsReadOnly}" : $"{File.GetUnixFileMode(file)}";

    private static string Digest(string file) =>
        Convert.ToHexString(System.Security.Cryptography.SHA256.HashData(File.ReadAllBytes(file)));
}
