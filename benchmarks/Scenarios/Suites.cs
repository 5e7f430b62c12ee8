namespace ParallelCheckout.Benchmarks.Scenarios;

/// <summary>The scenarios of each suite on one drive. A repository is made only when a suite needs it.</summary>
internal sealed class Suites(Settings settings, Drive drive, Scratch scratch, string pcheckout)
{
    private static readonly string[] GrepPatterns = ["abcd[02]", @"(static|extern) (int|double) \*"];

    private readonly Contenders contenders = new(pcheckout, drive);

    private Source Main => field ??= settings.Repository is { } repository
        ? Source.Copy(scratch.Folder("source"), repository, settings.From, settings.To)
        : Source.Generate(scratch.Folder("source"), settings.Files);

    public IEnumerable<Scenario> Scenarios() => settings.Suites.Distinct().SelectMany(suite => suite switch
    {
        Suite.Full => [Checkout("full checkout", Main, contenders.All)],
        Suite.Switch => [Checkout("large switch", Main, contenders.All) with { Start = Main.From }],
        Suite.Small => [Checkout("small switch", Main, contenders.All) with { Start = Main.Neighbour() }],
        Suite.Loose => [Checkout("loose objects", Main.Unpack(scratch.Folder("loose")), contenders.All)],
        Suite.Crlf => [Checkout("autocrlf=true", Main, contenders.All) with { Config = [("core.autocrlf", "true")] }],
        Suite.Cold when Machine.CanDropCache => [Checkout("cold cache", Main, contenders.All) with { IsCold = true }],
        Suite.Workers => [Checkout("worker counts", Main, contenders.WorkerSweep)],
        Suite.Terminal when OperatingSystem.IsWindows() =>
        [
            Checkout("progress in a console", Main, contenders.InConsole),
            Checkout("progress in mintty", Main, contenders.InMintty)
        ],
        Suite.Lfs => [Lfs()],
        Suite.Grep => GrepPatterns.SelectMany(
            pattern => new[] { Grep($"grep {pattern}", pattern), Grep($"grep {pattern} REV", pattern, Main.To) }),
        Suite.Scale => new[] { settings.ScaleFiles, 10 * settings.ScaleFiles }.Select(Scale),
        _ => [],
    });

    private Scenario Checkout(string name, Source source, Func<string, Contender[]> racing) =>
        new(name, scratch.Folder("work"), source, racing(source.To));

    private Scenario Grep(string name, string pattern, params string[] revision) =>
        new(name, scratch.Folder("work"), Main, contenders.Grep(pattern, revision))
        {
            Start = Main.To,
            IsSearch = true
        };

    private Scenario Scale(int files) =>
        Checkout(
            $"{files:N0} small files",
            Source.GenerateTiny(scratch.Folder($"scale{files}"), files),
            commit => contenders.GitAndPCheckout(commit)[^2..]);

    private Scenario Lfs()
    {
        var source = Source.GenerateLfs(scratch.Folder("lfs"), settings.LfsFiles);
        return Checkout($"{settings.LfsFiles:N0} LFS files", source, commit => contenders.GitAndPCheckout(commit)) with
        {
            Config =
            [
                ("filter.lfs.process", "git-lfs filter-process"),
                ("filter.lfs.smudge", "git-lfs smudge -- %f"),
                ("filter.lfs.clean", "git-lfs clean -- %f"),
                ("filter.lfs.required", "true"), ("lfs.storage", Path.Combine(source.Folder, "lfs")),
            ],
        };
    }
}
