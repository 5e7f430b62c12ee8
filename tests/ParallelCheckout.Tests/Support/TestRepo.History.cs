using System.Text;

namespace ParallelCheckout.Tests.Support;

// Commits made with plumbing, which touches neither the index nor the files.
internal sealed partial class TestRepo
{
    private string? lastBranch;

    /// <summary>
    /// Commits exactly these files to a branch. The parent is the branch's tip; a new branch starts from the one
    /// committed to last, so it is a fast-forward of that one.
    /// </summary>
    public TestRepo Commit(string branch, params IEnumerable<TestFile> files) => Commits([(branch, files)]);

    /// <summary>Several <see cref="Commit"/>s for the price of one, in one pack.</summary>
    public TestRepo Commits(IEnumerable<(string Branch, IEnumerable<TestFile> Files)> commits)
    {
        using var script = new MemoryStream();
        var started = new HashSet<string>();
        foreach (var (branch, files) in commits)
        {
            Put(
                $"commit refs/heads/{branch}\ncommitter Test <test@example.invalid> 1700000000 +0000\ndata <<END\n"
                + $"Commit to {branch}\nEND\n");
            if (!started.Contains(branch) && (HasBranch(branch) ? branch : lastBranch) is { } parent)
            {
                // With ^0, fast-import reads the ref from the repository and not from this run.
                Put($"from refs/heads/{parent}{(started.Contains(parent) ? "" : "^0")}\n");
            }

            Put("deleteall\n");
            foreach (var file in files)
            {
                var octal = Encoding.UTF8.GetBytes(file.Path).Select(b => $"\\{b >> 6}{(b >> 3) & 7}{b & 7}");
                string path = $"\"{string.Concat(octal)}\"";
                if (file.Mode == TestFile.SubmoduleMode)
                {
                    Put($"M {file.Mode} {Encoding.UTF8.GetString(file.Content)} {path}\n");
                    continue;
                }

                Put($"M {file.Mode} inline {path}\ndata {file.Content.Length}\n");
                script.Write(file.Content);
                Put("\n");
            }

            started.Add(lastBranch = branch);
        }

        GitWithInput(
            script.ToArray(), "-c", "fastimport.unpackLimit=0", "-c", "core.ignoreCase=false", "-c",
            "core.protectNTFS=false", "fast-import", "--quiet")
            .AssertSuccess();
        return this;

        void Put(string text) => script.Write(Encoding.UTF8.GetBytes(text));
    }

    public string Id(string revision) => GitText("rev-parse", "--verify", revision);

    /// <summary>Stores a loose object, however malformed, and returns its id.</summary>
    public string RawObject(string type, byte[] content) =>
        GitWithInput(content, "hash-object", "-w", "--literally", "--stdin", "-t", type)
            .AssertSuccess()
            .Output.TrimEnd();

    public string Blob(string content) => RawObject("blob", Encoding.UTF8.GetBytes(content));

    /// <summary>Stores a tree with these entries in this order, unchecked. A folder's mode is "40000".</summary>
    public string RawTree(params (string Mode, string Name, string Id)[] entries) =>
        RawObject(
            "tree",
            [
                .. entries.SelectMany(entry =>
                    Encoding.UTF8.GetBytes($"{entry.Mode} {entry.Name}\0").Concat(Convert.FromHexString(entry.Id)))
            ]);

    /// <summary>Points a branch at a new root commit of <paramref name="tree"/>.</summary>
    public TestRepo CommitTree(string branch, string tree) =>
        Setup("update-ref", $"refs/heads/{branch}", GitText("commit-tree", "-m", $"Commit to {branch}", tree));

    private bool HasBranch(string branch) => Git("show-ref", "--verify", "-q", $"refs/heads/{branch}").ExitCode == 0;
}
