using System.Text.Json;

namespace ParallelCheckout.Cli.Output;

/// <summary>The report of <c>--json</c>, as docs/commands.md describes it.</summary>
internal static class JsonReport
{
    /// <summary>Rises when a field goes or changes its meaning, not when one is added.</summary>
    private const int SchemaVersion = 1;

    public static void WriteFailure(
        Stream output, string command, Failure failure, Exception thrown, IReadOnlyList<HookResult> hooks) =>
        WriteDocument(output, command, hooks, json =>
        {
            json.WriteStartObject("error");
            json.WriteString("kind", failure.Kind);
            json.WriteNumber("exitCode", failure.ExitCode);
            json.WriteString("message", failure.Message);
            WriteObjects(json, "refusals", (thrown as CheckoutException)?.Refusals ?? [], refusal =>
            {
                json.WriteString("kind", Code(refusal.Kind));
                WriteStrings(json, "paths", refusal.Paths);
                json.WriteString("cure", refusal.Cure);
            });
            json.WriteEndObject();
        });

    public static void Write(Stream output, string command, Invocation invocation, CheckoutReport report) =>
        WriteDocument(output, command, invocation.Feedback.Hooks, json =>
        {
            json.WriteBoolean("dryRun", invocation.DryRun);
            json.WriteNumber("filesWritten", report.FilesWritten);
            json.WriteNumber("filesRemoved", report.FilesRemoved);
            json.WriteNumber("bytesWritten", report.BytesWritten);
            WriteObjects(json, "skipped", report.Skipped, skipped =>
            {
                json.WriteString("path", skipped.Path);
                json.WriteString("reason", skipped.Reason);
                json.WriteString("detail", skipped.Detail);
            });
            WriteStrings(json, "conflicts", report.Conflicts);
            if (report.Outcome is { } outcome)
            {
                json.WriteString("outcome", Code(outcome));
            }

            WriteObjects(json, "saved", report.Saved, path => json.WriteString("path", path));
            if (report.Download is { } download)
            {
                json.WriteStartObject("download");
                json.WriteBoolean("onePass", download.WhyNotOnePass is null);
                json.WriteString("reason", download.WhyNotOnePass);
                json.WriteNumber("filesWrittenEarly", download.FilesWrittenEarly);
                json.WriteEndObject();
            }

            json.WriteNumber("workers", report.Workers);
            json.WriteString("workersReason", report.WorkersReason);
            json.WriteString("objectStorage", report.ObjectStorage);
            json.WriteString("workTreeStorage", report.WorkTreeStorage);
            json.WriteNumber("serialMilliseconds", Milliseconds(report.SerialTime));
            WriteObjects(json, "phases", report.Phases, phase =>
            {
                json.WriteString("name", phase.Name);
                json.WriteNumber("milliseconds", Milliseconds(phase.Elapsed));
            });
        });

    private static void WriteDocument(
        Stream output, string command, IReadOnlyList<HookResult> hooks, Action<Utf8JsonWriter> writeFields)
    {
        using (var json = new Utf8JsonWriter(output, new JsonWriterOptions { Indented = true, NewLine = "\n" }))
        {
            json.WriteStartObject();
            json.WriteNumber("schemaVersion", SchemaVersion);
            json.WriteString("command", command);
            writeFields(json);
            WriteObjects(json, "hooks", hooks, hook =>
            {
                json.WriteString("name", hook.Name);
                json.WriteNumber("exitCode", hook.ExitCode);
            });
            json.WriteEndObject();
        }

        output.Write("\n"u8);
    }

    /// <summary>The name in the library's enum, spelled like the other codes.</summary>
    private static string Code<T>(T value)
        where T : struct, Enum => JsonNamingPolicy.KebabCaseLower.ConvertName(value.ToString());

    private static void WriteStrings(Utf8JsonWriter json, string name, IEnumerable<string> texts)
    {
        json.WriteStartArray(name);
        foreach (string text in texts)
        {
            json.WriteStringValue(text);
        }

        json.WriteEndArray();
    }

    private static double Milliseconds(TimeSpan time) => Math.Round(time.TotalMilliseconds, 1);

    private static void WriteObjects<T>(Utf8JsonWriter json, string name, IEnumerable<T> items, Action<T> writeFields)
    {
        json.WriteStartArray(name);
        foreach (var item in items)
        {
            json.WriteStartObject();
            writeFields(item);
            json.WriteEndObject();
        }

        json.WriteEndArray();
    }
}
