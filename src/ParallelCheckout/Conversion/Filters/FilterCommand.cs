using System.Text.Unicode;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Conversion.Filters;

/// <summary>The shell text of a filter's command.</summary>
internal static class FilterCommand
{
    /// <summary>Replaces <c>%f</c> by the path as one shell word, and <c>%%</c> by <c>%</c>.</summary>
    public static string Expand(string command, GitPath path) =>
        string.Join('%', command.Split("%%").Select(part => part.Replace("%f", Quote(path), StringComparison.Ordinal)));

    /// <summary>
    /// The program that the command starts with, if that is a bare name and the shell cannot find it.
    /// </summary>
    public static string? MissingProgram(IRepository repository, string command, CancellationToken cancellation)
    {
        // A path may name a script that this very checkout is about to write.
        string name = command.TrimStart().Split(' ', '\t')[0].Trim('"');
        if (name.Length == 0
            || !name.All(c => char.IsAsciiLetterOrDigit(c) || c is '-' or '_' or '.')
            || Programs.Find(name) is not null)
        {
            return null;
        }

        // The shell knows more: its own keywords, and on Windows the folders of Git for Windows.
        var probe = repository.Shell($"command -v -- '{name}'");
        return ChildProcess.Run(probe, cancellation: cancellation).ExitCode == 0 ? null : name;
    }

    // .NET passes only text to a program, so the shell has to make other bytes itself.
    private static string Quote(GitPath path) => Utf8.IsValid(path.Span)
        ? Programs.ShellWord(path.ToText())
        : $"\"$(printf '{string.Concat(path.Span.ToArray().Select(b => $"\\{Convert.ToString(b, 8)}"))}')\"";
}
