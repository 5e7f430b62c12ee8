using System.CommandLine;

namespace ParallelCheckout.Benchmarks;

internal enum Suite
{
    Clone,
    History,
    Full,
    Switch,
    Small,
    Tiny,
    Everyday,
    Merge,
    Rebase,
    Stash,
    Remove,
    Loose,
    Crlf,
    Cold,
    Workers,
    Terminal,
    Lfs,
    Grep,
    Micro,
    Scale,
}

/// <param name="GitWorkers">
/// A worker count that suits git on this kind of storage, tried besides one for each core.
/// </param>
internal sealed record Drive(string Name, string Folder, int GitWorkers);

/// <summary>The command line.</summary>
internal sealed record Settings(
    string? Repository,
    string? History,
    string? From,
    string To,
    int Files,
    int LfsFiles,
    int ScaleFiles,
    int Runs,
    Suite[] Suites,
    Drive[] Drives,
    string? PCheckout,
    string Output)
{
    public static int Parse(string[] args, Func<Settings, int> run)
    {
        var root = new RootCommand(
            "Times pcheckout beside git, LibGit2Sharp and ripgrep, after checking that each gives git's result.");
        var repository = Add<DirectoryInfo?>(
            "--repo", "The repository to check out. It is copied, never changed. Without it, one is generated.", null);
        var history = Add<DirectoryInfo?>(
            "--history", "A repository with a long past to clone. By default --repo, or a generated one.", null);
        var from = Add<string?>(
            "--from", "Where the large switch starts. By default, up to 1000 commits before --to.", null);
        var to = Add("--to", "The revision to check out.", "HEAD");
        var files = Count("--files", "Files in the generated repository.", 20_000);
        var lfsFiles = Count("--lfs-files", "Files in the LFS suite.", 5_000);
        var scaleFiles = Count(
            "--scale-files", "Files in the smaller tree of the scale suite; the other has ten times as many.", 100_000);
        var runs = Count("--runs", "Timed runs of each program.", 3);
        var suites = Add("--only", "The suites to run. By default, all but Scale.", Enum.GetValues<Suite>()[..^1]);
        var ssd = Add<DirectoryInfo?>(
            "--ssd", "A folder on an SSD. With no folder at all, the temporary one is used.", null);
        var hdd = Add<DirectoryInfo?>("--hdd", "A folder on a hard disk.", null);
        var share = Add<DirectoryInfo?>("--share", "A folder on a network share.", null);
        var pcheckout = Add<FileInfo?>(
            "--pcheckout", "The program to time. By default both builds are published from this source tree.", null);
        var output = Add(
            "--out", "Where results.md and results.png go.", new DirectoryInfo("BenchmarkDotNet.Artifacts"));
        suites.AllowMultipleArgumentsPerToken = true;
        root.SetAction(line =>
        {
            Drive[] drives =
            [
                .. On(ssd, "SSD", 2 * Environment.ProcessorCount),
                .. On(hdd, "hard disk", 8),
                .. On(share, "share", 32)
            ];
            return run(new Settings(
                line.GetValue(repository)?.FullName,
                (line.GetValue(history) ?? line.GetValue(repository))?.FullName,
                line.GetValue(from),
                line.GetValue(to)!,
                line.GetValue(files),
                line.GetValue(lfsFiles),
                line.GetValue(scaleFiles),
                line.GetValue(runs),
                line.GetValue(suites)!,
                drives is []
                    ? [new Drive("temporary folder", Path.GetTempPath(), 2 * Environment.ProcessorCount)]
                    : drives,
                line.GetValue(pcheckout)?.FullName, line.GetValue(output)!.FullName));

            Drive[] On(Option<DirectoryInfo?> option, string name, int gitWorkers) =>
                line.GetValue(option) is { } folder ? [new Drive(name, folder.FullName, gitWorkers)] : [];
        });
        return root.Parse(args).Invoke();

        Option<T> Add<T>(string name, string description, T fallback)
        {
            var option = new Option<T>(name)
            {
                Description = description,
                DefaultValueFactory = fallback is null ? null : _ => fallback
            };
            root.Options.Add(option);
            return option;
        }

        Option<int> Count(string name, string description, int fallback)
        {
            var option = Add(name, description, fallback);
            option.Validators.Add(result =>
            {
                if (result.Tokens is [var token] && int.TryParse(token.Value, out int count) && count < 1)
                {
                    result.AddError($"{name} must be at least 1.");
                }
            });
            return option;
        }
    }
}
