using System.Text;
using ParallelCheckout.Cli;
using ParallelCheckout.Cli.Output;

namespace ParallelCheckout.Tests.Support;

/// <summary>
/// A scratch folder, usually a repository, in which git and pcheckout run. Methods that set up state chain.
/// </summary>
internal sealed partial class TestRepo : IDisposable
{
    private readonly string? owned;

    private TestRepo(string root, string? owned) => (Root, this.owned) = (root, owned);

    /// <summary>The built program, for tests that need a real process.</summary>
    public static string Executable => Published
        ?? Path.Combine(AppContext.BaseDirectory, OperatingSystem.IsWindows() ? "pcheckout.exe" : "pcheckout");

    /// <summary>A published program to test in place of the code in this process, such as the native one.</summary>
    private static string? Published { get; } = Environment.GetEnvironmentVariable("PCHECKOUT_PROGRAM");

    /// <summary>The absolute folder. Its parent is scratch space too, so "../x" is safe to use.</summary>
    public string Root { get; }

    /// <summary>Git for Windows reads a third slash before the drive only through its own sh.</summary>
    public string Url => $"file://{Root.Replace('\\', '/')}";

    /// <summary>An empty folder that is no repository yet.</summary>
    public static TestRepo Empty()
    {
        string scratch = Sandbox.NewFolder();
        return new(Directory.CreateDirectory(Path.Combine(scratch, "repo")).FullName, scratch);
    }

    public static TestRepo Create(params string[] initOptions) =>
        Empty().Setup(["init", "-q", "--template=", .. initOptions]);

    /// <summary>A view of any folder; disposing it deletes nothing.</summary>
    public static TestRepo Existing(string absoluteFolder) => new(absoluteFolder, null);

    /// <summary>A view of a subfolder, clone or linked worktree.</summary>
    public TestRepo At(string relativePath) => Existing(PathOf(relativePath));

    public string PathOf(string relativePath) => Path.GetFullPath(relativePath, Root);

    public RunResult Git(params string[] arguments) => RunResult.Of("git", Root, arguments);

    public RunResult GitWithInput(byte[] input, params string[] arguments) =>
        RunResult.Of("git", Root, arguments, input);

    /// <summary>The output of a git command that must succeed, without its final newline.</summary>
    public string GitText(params string[] arguments) => Git(arguments).AssertSuccess().Output.TrimEnd('\n');

    /// <summary>Runs a git command that must succeed.</summary>
    public TestRepo Setup(params string[] arguments)
    {
        Git(arguments).AssertSuccess();
        return this;
    }

    public TestRepo Config(string key, string value) => Setup("config", key, value);

    /// <summary>For a test whose lock never goes.</summary>
    public TestRepo Impatient() => Config("pcheckout.lockTimeout", "10");

    /// <summary>Has git make the index and the files match <paramref name="revision"/>.</summary>
    public TestRepo Checkout(string revision) => Setup("checkout", "-q", "-f", revision, "--");

    /// <summary>Runs pcheckout in this process, unless PCHECKOUT_PROGRAM names a program.</summary>
    public RunResult PCheckout(params string[] arguments) =>
        Published is null ? PCheckout(session => session, arguments) : RunResult.Of(Published, Root, arguments);

    /// <summary>
    /// Runs pcheckout in this process, with a changed session: input, a terminal, cancellation, a wrapped work tree.
    /// </summary>
    public RunResult PCheckout(Func<Session, Session> adjust, params string[] arguments)
    {
        using MemoryStream output = new(), error = new();
        var session = new Session(new Invocation { Directory = Root }, new Terminal(() => Stream.Null, output, error));
        int exitCode = App.Run(arguments, adjust(session));
        return new(
            $"pcheckout {string.Join(' ', arguments)}",
            exitCode,
            output.ToArray(),
            Encoding.UTF8.GetString(error.ToArray()));
    }

    /// <summary>
    /// Runs pcheckout as a process of its own, which costs far more. A null value removes a variable.
    /// </summary>
    public RunResult PCheckoutProcess(Dictionary<string, string?> environment, params string[] arguments) =>
        RunResult.Of(Executable, Root, arguments, environment: environment);

    public string Snapshot(SnapshotParts parts = SnapshotParts.All) => Snapshots.Take(this, parts);

    public void AssertClean() => Assert.Equal("", GitText("status", "--porcelain"));

    public void Dispose()
    {
        if (owned is not null)
        {
            Sandbox.Delete(owned);
        }
    }
}
