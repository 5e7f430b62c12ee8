using System.Text.Json.Nodes;
using ParallelCheckout.Commands.Diagnostics;

namespace ParallelCheckout.Cli.Output;

/// <summary>The two forms of <c>doctor</c>'s report, as docs/reference.md describes them.</summary>
internal static class DoctorReport
{
    /// <summary>Rises when a field goes or changes its meaning, not when one is added.</summary>
    private const int SchemaVersion = 1;
    private const int MostPathsShown = 20;

    public static string Text(List<Diagnosis> report) =>
        string.Concat(report.SelectMany(Lines).Select(line => line + '\n'));

    public static void WriteJson(Stream output, List<Diagnosis> report) => JsonDocuments.Write(output, new JsonObject
    {
        ["schemaVersion"] = SchemaVersion,
        ["checks"] = JsonDocuments.Array(report, diagnosis => new JsonObject
        {
            ["check"] = diagnosis.Check,
            ["status"] = Word(diagnosis.Health),
            ["detail"] = diagnosis.Detail,
            ["cure"] = diagnosis.Cure,
            ["fixable"] = diagnosis.IsFixable,
            ["paths"] = JsonDocuments.Array(
                diagnosis.Paths, note => new JsonObject { ["path"] = note.Path.ToText(), ["reason"] = note.Reason }),
        }),
    });

    private static IEnumerable<string> Lines(Diagnosis diagnosis)
    {
        const string Indent = "        ";
        yield return $"{Word(diagnosis.Health),-8}{diagnosis.Check}: {diagnosis.Detail}";
        foreach (var note in diagnosis.Paths.Take(MostPathsShown))
        {
            yield return $"{Indent}  {note.Path}{(note.Reason is null ? "" : $": {note.Reason}")}";
        }

        if (diagnosis.Paths.Count > MostPathsShown)
        {
            yield return $"{Indent}  and {diagnosis.Paths.Count - MostPathsShown} more, which --json lists";
        }

        if (diagnosis.Cure is { } cure)
        {
            yield return Indent + cure;
        }
    }

    private static string Word(Health health) => health.ToString().ToLowerInvariant();
}
