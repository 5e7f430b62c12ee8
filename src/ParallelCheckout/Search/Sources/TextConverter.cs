using ParallelCheckout.Conversion;
using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Search.Sources;

/// <summary>A diff driver's textconv program, which is given a file's name and prints its text. Thread-safe.</summary>
internal sealed class TextConverter(GitConfig config, string driver, string command)
{
    private readonly ProgramGate gate = new(config, driver);

    public Spool Run(in SearchTarget target, Blob content)
    {
        var workspace = target.Place.Repository.Workspace;
        var text = new Spool();
        var scratch = target.Id.IsNone ? null : Directory.CreateTempSubdirectory("pcheckout-");
        try
        {
            using var turn = gate.Enter();
            string file = scratch is null ? AsArgument(target.Path) : WriteOut(target, content, scratch);
            using var program = new ChildProgram(
                workspace.Repository.Shell(command, file),
                workspace.Invocation.Feedback,
                workspace.Invocation.Cancellation);
            program.Run(default, text);
            return text;
        }
        catch (ProgramException failure)
        {
            text.Dispose();
            throw CheckoutException.Fatal(
                $"diff.{driver}.textconv could not convert '{target.Path}': {failure.Message}. "
                + "Correct the setting, or search without --textconv.");
        }
        finally
        {
            scratch?.Delete(recursive: true);
        }
    }

    private static string AsArgument(GitPath path) => path.Span[0] == '-' ? $"./{path.ToText()}" : path.ToText();

    /// <summary>
    /// The program gets the file as a checkout would write it. It may go by the extension, so that is kept.
    /// </summary>
    private static string WriteOut(in SearchTarget target, Blob content, DirectoryInfo folder)
    {
        var (repository, invocation) = (target.Place.Repository, target.Place.Repository.Workspace.Invocation);
        string path = Path.Join(folder.FullName, $"blob-{WindowsNames.ForCopy(target.Path)}");
        using var converter = new Converter(
            repository.Workspace.Repository,
            repository.Rules.AttributesOf(target.Path),
            invocation.Feedback,
            invocation.Cancellation);
        using var file = File.Create(path);
        converter.Write(target.Path, target.Id, content, file);
        return path;
    }
}
