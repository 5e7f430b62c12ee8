namespace ParallelCheckout.Tests.Support;

/// <summary>A shell in which "git" is the shim, "pcheckout" the built program and "$REAL_GIT" git itself.</summary>
public sealed class ShimShell : IDisposable
{
    private readonly TestRepo home = TestRepo.Empty();
    private readonly string trace;

    public ShimShell()
    {
        trace = home.PathOf("../trace");
        if (!OperatingSystem.IsWindows())
        {
            home.PCheckoutProcess([], "shim", ".").AssertSuccess();
        }
    }

    internal string Folder => home.Root;

    /// <summary>The commands that pcheckout ran to their end itself during the last script.</summary>
    internal List<string> Served
    {
        get
        {
            List<string> served = [];
            foreach (string[] words in File.ReadLines(trace).Select(line => line.Split(' ')))
            {
                string name = words[3].Trim('\'');
                if (words[2] == "running")
                {
                    served.Add(name);
                }
                else if (served is [.., var last] && last == name)
                {
                    served.RemoveAt(served.Count - 1);
                }
            }

            return served;
        }
    }

    public void Dispose() => home.Dispose();

    /// <summary>Runs a script up to the first command that fails, with handing over turned on.</summary>
    internal RunResult Run(TestRepo repo, string script, string? input = null)
    {
        Needs.Unix();
        File.WriteAllText(trace, "");
        string settings = home.Write("../gitconfig", "[include]\npath = ~/.gitconfig\n[pcheckout]\nhandOver\n")
            .PathOf("../gitconfig");
        var environment = new Dictionary<string, string?>
        {
            ["PATH"] =
                $"{Folder}:{Path.GetDirectoryName(TestRepo.Executable)}:{Environment.GetEnvironmentVariable("PATH")}",
            ["REAL_GIT"] = Needs.Program("git"),
            ["GIT_CONFIG_GLOBAL"] = settings,
            ["GIT_ALLOW_PROTOCOL"] = "file",
            ["PCHECKOUT_TRACE"] = trace,
        };
        byte[]? bytes = input is null ? null : System.Text.Encoding.UTF8.GetBytes(input);
        return RunResult.Of("sh", repo.Root, ["-ec", script], bytes, environment);
    }
}
