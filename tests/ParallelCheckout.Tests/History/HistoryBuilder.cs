using System.Text;

namespace ParallelCheckout.Tests.History;

/// <summary>Makes commits with chosen parents and messages in one run of fast-import.</summary>
internal sealed class HistoryBuilder
{
    private readonly StringBuilder script = new();
    private readonly Dictionary<string, (int Mark, Dictionary<string, TestFile> Files)> tips = [];
    private int marks;

    public Dictionary<string, TestFile> FilesOf(string branch) =>
        tips.TryGetValue(branch, out var tip) ? new(tip.Files) : [];

    public HistoryBuilder Fork(string branch, string from)
    {
        tips[branch] = tips[from];
        script.Append($"reset refs/heads/{branch}\nfrom :{tips[from].Mark}\n\n");
        return this;
    }

    /// <summary>Adds or replaces these files.</summary>
    public HistoryBuilder Change(string branch, string message, params TestFile[] changes)
    {
        var files = FilesOf(branch);
        Array.ForEach(changes, file => files[file.Path] = file);
        return Commit(branch, message, files);
    }

    /// <summary>Commits exactly these files. The author is not the one who runs the tests.</summary>
    public HistoryBuilder Commit(
        string branch, string message, Dictionary<string, TestFile> files, string? merging = null)
    {
        string when = $"{1_600_000_000 + ++marks} +0530";
        script.Append($"commit refs/heads/{branch}\nmark :{marks}\n")
            .Append($"author Zoë O'Neil <zoe@example.invalid> {when}\ncommitter Ann <ann@example.invalid> {when}\n")
            .Append(Data(message + "\n"))
            .Append(merging is null ? "" : $"merge :{tips[merging].Mark}\n")
            .Append("deleteall\n");
        foreach (var file in files.Values)
        {
            script.Append($"M {file.Mode} inline {file.Path}\n").Append(Data(Encoding.UTF8.GetString(file.Content)));
        }

        tips[branch] = (marks, files);
        return this;
    }

    public TestRepo Into(TestRepo repo)
    {
        string[] settings =
            ["-c", "fastimport.unpackLimit=0", "-c", "core.ignoreCase=false", "-c", "core.protectNTFS=false"];
        repo.GitWithInput(Encoding.UTF8.GetBytes(script.ToString()), [.. settings, "fast-import", "--quiet"])
            .AssertSuccess();
        return repo.Config("core.editor", "true");
    }

    private static string Data(string text) => $"data {Encoding.UTF8.GetByteCount(text)}\n{text}\n";
}
