using System.Text;
using ParallelCheckout.Cli.Output;

namespace ParallelCheckout.Cli.Routing;

/// <summary>Says who runs a command, and why, where PCHECKOUT_TRACE or else GIT_TRACE asks for it.</summary>
internal static class Tracing
{
    private const string OwnVariable = "PCHECKOUT_TRACE";

    public static bool IsOwnOn => Environment.GetEnvironmentVariable(OwnVariable) is not null;

    public static void Write(Terminal terminal, string message)
    {
        string? target = Environment.GetEnvironmentVariable(IsOwnOn ? OwnVariable : "GIT_TRACE");
        string line = $"trace: pcheckout: {message.ReplaceLineEndings(" ")}";
        if (target?.ToLowerInvariant() is "1" or "2" or "true")
        {
            new TerminalFeedback(terminal).Note(line);
        }
        else if (target is not null && Path.IsPathFullyQualified(target))
        {
            Append(target, line, terminal);
        }
    }

    private static void Append(string file, string line, Terminal terminal)
    {
        try
        {
            using var log = new FileStream(file, FileMode.Append, FileAccess.Write, FileShare.ReadWrite);
            log.Write(Encoding.UTF8.GetBytes(line + "\n"));
        }
        catch (Exception failure) when (failure is IOException or UnauthorizedAccessException)
        {
            new TerminalFeedback(terminal).Warn($"could not open '{file}' for tracing: {failure.Message}");
        }
    }
}
