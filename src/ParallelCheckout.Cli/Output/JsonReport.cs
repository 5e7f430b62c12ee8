using System.Text.Json;
using System.Text.Json.Nodes;

namespace ParallelCheckout.Cli.Output;

/// <summary>The report of a command that writes files, for <c>--json</c>.</summary>
internal static class JsonReport
{
    /// <summary>Rises when a field goes or changes its meaning, not when one is added.</summary>
    private const int SchemaVersion = 1;

    public static void WriteFailure(
        Stream output, string command, Failure failure, Exception thrown, IReadOnlyList<HookResult> hooks)
    {
        var document = Begin(command);
        document["error"] = new JsonObject
        {
            ["kind"] = failure.Kind,
            ["exitCode"] = failure.ExitCode,
            ["message"] = failure.Message,
            ["refusals"] = JsonDocuments.Array((thrown as CheckoutException)?.Refusals ?? [], refusal => new JsonObject
            {
                ["kind"] = Code(refusal.Kind),
                ["paths"] = JsonDocuments.Array(refusal.Paths, path => path),
                ["cure"] = refusal.Cure,
            }),
        };
        End(output, document, hooks);
    }

    public static void Write(Stream output, string command, Invocation invocation, CheckoutReport report)
    {
        var document = Begin(command);
        document["dryRun"] = invocation.DryRun;
        document["filesWritten"] = report.FilesWritten;
        document["filesRemoved"] = report.FilesRemoved;
        document["bytesWritten"] = report.BytesWritten;
        document["skipped"] = JsonDocuments.Array(
            report.Skipped,
            skip => new JsonObject { ["path"] = skip.Path, ["reason"] = skip.Reason, ["detail"] = skip.Detail });
        document["conflicts"] = JsonDocuments.Array(report.Conflicts, path => path);
        if (report.Outcome is { } outcome)
        {
            document["outcome"] = Code(outcome);
        }

        document["saved"] = JsonDocuments.Array(report.Saved, path => new JsonObject { ["path"] = path });
        if (report.Download is { } download)
        {
            document["download"] = new JsonObject
            {
                ["onePass"] = download.WhyNotOnePass is null,
                ["reason"] = download.WhyNotOnePass,
                ["filesWrittenEarly"] = download.FilesWrittenEarly,
            };
        }

        document["workers"] = report.Workers;
        document["workersReason"] = report.WorkersReason;
        document["objectStorage"] = report.ObjectStorage;
        document["workTreeStorage"] = report.WorkTreeStorage;
        document["serialMilliseconds"] = Milliseconds(report.SerialTime);
        document["phases"] = JsonDocuments.Array(
            report.Phases,
            phase => new JsonObject { ["name"] = phase.Name, ["milliseconds"] = Milliseconds(phase.Elapsed) });
        End(output, document, invocation.Feedback.Hooks);
    }

    private static JsonObject Begin(string command) =>
        new() { ["schemaVersion"] = SchemaVersion, ["command"] = command };

    private static void End(Stream output, JsonObject document, IReadOnlyList<HookResult> hooks)
    {
        document["hooks"] =
            JsonDocuments.Array(hooks, hook => new JsonObject { ["name"] = hook.Name, ["exitCode"] = hook.ExitCode });
        JsonDocuments.Write(output, document);
    }

    /// <summary>The name in the library's enum, spelled like the other codes.</summary>
    private static string Code<T>(T value)
        where T : struct, Enum => JsonNamingPolicy.KebabCaseLower.ConvertName(value.ToString());

    private static double Milliseconds(TimeSpan time) => Math.Round(time.TotalMilliseconds, 1);
}
