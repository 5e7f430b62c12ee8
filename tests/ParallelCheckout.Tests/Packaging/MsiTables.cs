using System.Globalization;

namespace ParallelCheckout.Tests.Packaging;

/// <summary>Reads the database of an MSI with msiinfo.</summary>
internal sealed class MsiTables(string msi)
{
    /// <summary>Each row, by the names of its columns.</summary>
    public List<Dictionary<string, string>> Rows(string table)
    {
        // Three lines come first: the columns' names, their types, and the keys.
        string[][] lines = [.. Info("export", msi, table).Split("\r\n")[..^1].Select(line => line.Split('\t'))];
        return [.. lines[3..].Select(values => lines[0].Zip(values).ToDictionary())];
    }

    public IEnumerable<string> Column(string table, string column) => Rows(table).Select(row => row[column]);

    public string Property(string name) => Rows("Property").Single(row => row["Property"] == name)["Value"];

    /// <summary>The actions of a sequence table in the order in which they run.</summary>
    public List<string> Actions(string table) =>
    [
        .. Rows(table)
            .OrderBy(row => int.Parse(row["Sequence"], CultureInfo.InvariantCulture))
            .Select(row => row["Action"]),
    ];

    public string Summary() => Info("suminfo", msi);

    private static string Info(params string[] arguments) =>
        RunResult.Of("msiinfo", Path.GetTempPath(), arguments).AssertSuccess().Output;
}
