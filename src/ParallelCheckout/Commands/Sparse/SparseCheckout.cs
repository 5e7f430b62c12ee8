using ParallelCheckout.Checkout;
using ParallelCheckout.Patterns;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Sparse;

/// <summary>
/// The <c>sparse-checkout</c> command. The rules and settings are written as the last steps, so a refusal leaves
/// them as they were.
/// </summary>
internal sealed class SparseCheckout(Workspace workspace)
{
    private readonly IRepository repository = workspace.Repository;

    private static ReadOnlySpan<byte> TopLevelFiles => "/*\n!/*/\n"u8;

    private GitConfig Config => repository.Config;

    /// <param name="mode">Null keeps the mode of a sparse work tree, and otherwise means cone mode.</param>
    public CheckoutReport Set(SparseRequest request, SparseMode? mode)
    {
        using var operation = Operation.Begin(workspace, "sparse-checkout set");
        var current = SparseSettings.Mode(Config);
        mode ??= current == SparseMode.Off ? SparseMode.Cone : null;
        byte[] file = (mode ?? current) == SparseMode.Cone ? ConeFile(request.Folders(workspace, operation.Index))
            : request is { Items: [], Source: not SparseSource.Input } ? [.. TopLevelFiles]
            : Lines(request.Patterns(workspace, operation.Index));
        return Apply(operation, file, mode ?? current, [FileStep(file), .. ModeSteps(mode)]);
    }

    public CheckoutReport Add(SparseRequest request)
    {
        using var operation = Operation.Begin(workspace, "sparse-checkout add");
        var mode = RequireSparse();
        byte[] file = RequireFile();
        file = mode != SparseMode.Cone
            ? Lines([.. PatternList.Patterns(file), .. request.Patterns(workspace, operation.Index)])
            : SparseRules.ParseCone(file, Config, null) is { } cone
                ? ConeFile([.. cone.Folders, .. request.Folders(workspace, operation.Index)])
            : throw CheckoutException.Fatal(
                $"'{SparseSettings.FileOf(repository)}' is not a list of folders, so none can be added. "
                + "Use 'pcheckout sparse-checkout set'.");
        return Apply(operation, file, mode, [FileStep(file)]);
    }

    /// <param name="mode">Null keeps the mode.</param>
    public CheckoutReport Reapply(SparseMode? mode)
    {
        using var operation = Operation.Begin(workspace, "sparse-checkout reapply");
        var current = RequireSparse();
        return Apply(operation, RequireFile(), mode ?? current, ModeSteps(mode));
    }

    /// <summary>As in git, the rules' file stays for a later return.</summary>
    public CheckoutReport Disable()
    {
        using var operation = Operation.Begin(workspace, "sparse-checkout disable");
        return Apply(operation, [.. "/*"u8], SparseMode.Patterns, ModeSteps(SparseMode.Off));
    }

    /// <summary>The folders of a cone, quoted as git quotes paths, or the patterns; one a line.</summary>
    public byte[] List()
    {
        var feedback = workspace.Invocation.Feedback;
        var mode = RequireSparse();
        if (SparseSettings.ReadFile(repository) is not { } file)
        {
            feedback.Warn($"'{SparseSettings.FileOf(repository)}' is missing, so every file is checked out.");
            return [];
        }

        byte highestPlain = Config.GetBool("core.quotePath") == false ? byte.MaxValue : (byte)'~';
        return Lines(mode == SparseMode.Cone && SparseRules.ParseCone(file, Config, feedback) is { } cone
            ? cone.Folders.Select(folder => CQuoting.Quote(folder.Span, highestPlain))
            : PatternList.Patterns(file));
    }

    private CheckoutReport Apply(Operation operation, byte[] file, SparseMode mode, Step[] steps)
    {
        // After 'clone --no-checkout' there is no index, and an empty one would stage the deletion of every file.
        if (!operation.Index.Exists)
        {
            return operation.RunSteps(steps);
        }

        var rules = SparseRules.Parse(file, mode, Config, workspace.Invocation.Feedback);
        var report = operation.Run(Edits.NoEdits, steps, rules);
        if (operation.Index.HasUnmerged)
        {
            workspace.Invocation.Feedback.Warn(
                "The following paths are unmerged, so the sparse rules do not apply to them:\n\t"
                + $"{string.Join("\n\t", operation.Index.Unmerged.Select(entry => entry.Path).Distinct())}\n"
                + "Resolve them, then run 'pcheckout sparse-checkout reapply'.");
        }

        if (mode == SparseMode.Cone
            && !workspace.Invocation.DryRun
            && SparseRules.ParseCone(file, Config, null) is { } cone)
        {
            LeftoverFolders.Remove(workspace, cone);
        }

        return report;
    }

    private byte[] ConeFile(List<GitPath> folders) => new Cone(folders, SparseRules.IgnoresCase(Config)).ToFile();

    private WriteStateFile FileStep(byte[] file) =>
        WriteStateFile.FromCurrent(repository, SparseSettings.FileName, file);

    private Step[] ModeSteps(SparseMode? mode) => mode is { } to ? [SetSparseMode.FromCurrent(repository, to)] : [];

    private SparseMode RequireSparse()
    {
        _ = workspace.WorkTree;
        return SparseSettings.Mode(Config) is not SparseMode.Off and var mode
            ? mode
            : throw CheckoutException.Fatal(
                "this worktree is not sparse. 'pcheckout sparse-checkout set FOLDER...' makes it so.");
    }

    private byte[] RequireFile() => SparseSettings.ReadFile(repository)
        ?? throw CheckoutException.Fatal(
            $"'{SparseSettings.FileOf(repository)}' is missing. 'pcheckout sparse-checkout set' writes a new one.");

    private static byte[] Lines(IEnumerable<byte[]> lines) => [.. lines.SelectMany(line => line.Append((byte)'\n'))];
}
