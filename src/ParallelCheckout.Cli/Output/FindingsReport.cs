using System.Text;
using System.Text.Json.Nodes;
using ParallelCheckout.Naming;

namespace ParallelCheckout.Cli.Output;

/// <summary>The three forms of <c>check</c>'s report, as docs/reference.md describes them.</summary>
internal static class FindingsReport
{
    /// <summary>Rises when a field goes or changes its meaning, not when one is added.</summary>
    private const int SchemaVersion = 1;

    /// <summary>A line for each finding down to <paramref name="listed"/>; of the milder ones, a line a rule.</summary>
    public static string Text(List<Finding> findings, Severity listed)
    {
        var lines = findings.Where(finding => finding.Severity <= listed).Select(finding => Line(finding, ""))
            .Concat(findings.Where(finding => finding.Severity > listed).GroupBy(finding => finding.Rule)
                .Select(rule => Line(rule.First(), rule.Count() > 1 ? $" and {rule.Count() - 1} more" : "")));
        var counts = findings.CountBy(finding => finding.Severity)
            .Select(count => $"{count.Value} {Word(count.Key)}{(count.Value == 1 ? "" : "s")}");
        string summary = findings.Count == 0 ? "Every path checks out on Windows" : string.Join(", ", counts);
        return $"{string.Concat(lines)}{summary}.\n";

        static string Line(Finding finding, string others) =>
            $"{Word(finding.Severity)}: {finding.Path}{others}: {finding.Message} [{finding.Rule}]\n";
    }

    public static void WriteJson(Stream output, string revision, List<Finding> findings) =>
        JsonDocuments.Write(output, new JsonObject
        {
            ["schemaVersion"] = SchemaVersion,
            ["revision"] = revision,
            ["findings"] = JsonDocuments.Array(findings, finding => new JsonObject
            {
                ["path"] = finding.Path.ToText(),
                ["severity"] = Word(finding.Severity),
                ["reason"] = finding.Rule,
                ["detail"] = finding.Message,
            }),
        });

    /// <summary>See https://docs.oasis-open.org/sarif/sarif/v2.1.0/sarif-v2.1.0.html.</summary>
    public static void WriteSarif(Stream output, List<Finding> findings)
    {
        var rules = JsonDocuments.Array(findings.Select(finding => finding.Rule).Distinct(), rule => new JsonObject
        {
            ["id"] = rule,
            ["shortDescription"] =
                new JsonObject { ["text"] = $"Path that does not suit Windows: {rule.Replace('-', ' ')}" },
        });
        var results = JsonDocuments.Array(findings, finding => new JsonObject
        {
            ["ruleId"] = finding.Rule,
            ["level"] = Word(finding.Severity),
            ["message"] = new JsonObject { ["text"] = Literal($"{finding.Path}: {finding.Message}.") },
            ["locations"] = new JsonArray(new JsonObject
            {
                ["physicalLocation"] = new JsonObject
                {
                    ["artifactLocation"] =
                        new JsonObject { ["uri"] = RelativeUri(finding.Path), ["uriBaseId"] = "%SRCROOT%" },
                    ["region"] = new JsonObject { ["startLine"] = 1 },
                },
            }),
        });
        JsonDocuments.Write(output, new JsonObject
        {
            ["$schema"] = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
            ["version"] = "2.1.0",
            ["runs"] = new JsonArray(new JsonObject
            {
                ["tool"] = new JsonObject { ["driver"] = new JsonObject { ["name"] = "pcheckout", ["rules"] = rules } },
                ["results"] = results,
            }),
        });
    }

    private static string Word(Severity severity) => severity.ToString().ToLowerInvariant();

    /// <summary>
    /// In a SARIF message square brackets make a link and braces a placeholder, and a file name must make neither.
    /// </summary>
    private static string Literal(string text) => new StringBuilder(text)
        .Replace("\\", "\\\\").Replace("[", "\\[").Replace("]", "\\]").Replace("{", "{{").Replace("}", "}}").ToString();

    /// <summary>Escapes bytes, not characters, as the name need not be text.</summary>
    private static string RelativeUri(GitPath path) => string.Concat(path.Span.ToArray().Select(
        b => char.IsAsciiLetterOrDigit((char)b) || "/-._~".Contains((char)b) ? $"{(char)b}" : $"%{b:X2}"));
}
