using System.Text;
using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Conversion;

/// <summary>
/// Has git convert what .NET cannot: a rare encoding, or a character that <c>//TRANSLIT</c> replaces. It works in a
/// repository of its own, as the attributes of the real one may not be on disk yet.
/// </summary>
internal static class GitIconv
{
    /// <summary>False when git cannot either; the output is then useless.</summary>
    public static bool TryConvert(
        string encoding, FilterDirection direction, Blob content, Stream destination, CancellationToken cancellation)
    {
        using var scratch = NewFolder.Temporary();
        Array.ForEach(["info", "objects", "refs"], name => Directory.CreateDirectory(Path.Join(scratch.Path, name)));
        File.WriteAllText(Path.Join(scratch.Path, "HEAD"), "ref: refs/heads/none\n");
        File.WriteAllText(
            Path.Join(scratch.Path, "info", "attributes"), $"* -text -ident -filter working-tree-encoding={encoding}");
        bool encodes = direction == FilterDirection.Smudge;
        using var answer = new MemoryStream();
        string[] Show(string id) => encodes ? ["cat-file", "--filters", "--path=file", id] : ["cat-file", "blob", id];
        return Run(content, answer, ["hash-object", "-w", "--stdin", encodes ? "--no-filters" : "--path=file"])
            && Run(default, destination, Show(Encoding.ASCII.GetString(answer.ToArray()).TrimEnd()));

        // Git names the encoding when it gives up, which on the way to the disk it does with exit code 0.
        bool Run(Blob input, Stream output, string[] words)
        {
            using var git = new ChildProgram(
                Programs.Git(scratch.Path, [], ["--git-dir=.", .. words]), new Feedback(), cancellation);
            try
            {
                git.Run(input, output);
            }
            catch (ProgramException failure)
            {
                return encodes ? throw CheckoutException.Fatal($"git cannot encode a file: {failure.Message}.") : false;
            }

            return !git.LastErrors().Any(line => line.Contains(encoding, StringComparison.Ordinal));
        }
    }
}
