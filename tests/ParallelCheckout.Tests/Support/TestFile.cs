using System.Text;

namespace ParallelCheckout.Tests.Support;

/// <summary>One entry of a commit. A (path, content) pair converts to a plain file.</summary>
internal sealed record TestFile(string Path, byte[] Content, string Mode = TestFile.PlainMode)
{
    public const string PlainMode = "100644";
    public const string ExecutableMode = "100755";
    public const string LinkMode = "120000";
    public const string SubmoduleMode = "160000";

    public static implicit operator TestFile((string Path, string Content) file) =>
        new(file.Path, Encoding.UTF8.GetBytes(file.Content));

    public static implicit operator TestFile((string Path, byte[] Content) file) => new(file.Path, file.Content);

    public static TestFile Executable(string path, string content) =>
        new(path, Encoding.UTF8.GetBytes(content), ExecutableMode);

    public static TestFile Link(string path, string target) => new(path, Encoding.UTF8.GetBytes(target), LinkMode);

    public static TestFile Submodule(string path, string commit) =>
        new(path, Encoding.UTF8.GetBytes(commit), SubmoduleMode);
}
