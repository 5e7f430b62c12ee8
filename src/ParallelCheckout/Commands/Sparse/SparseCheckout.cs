using ParallelCheckout.Checkout;
using ParallelCheckout.Patterns;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Sparse;

/// <summary>
/// The <c>sparse-checkout</c> command. The rules and settings are written as the last steps, so a refusal leaves
/// them as they were.
/// </summary>
internal static class SparseCheckout
{
    private static ReadOnlySpan<byte> TopLevelFiles => "/*\n!/*/\n"u8;

    /// <param name="mode">Null keeps the mode of a sparse work tree, and otherwise means cone mode.</param>
    public static CheckoutReport Set(Workspace workspace, SparseRequest request, SparseMode? mode)
    {
        using var operation = Operation.Begin(workspace, "sparse-checkout set");
        var config = workspace.Repository.Config;
        var current = SparseSettings.Mode(config);
        mode ??= current == SparseMode.Off ? SparseMode.Cone : null;
        byte[] file = (mode ?? current) == SparseMode.Cone
            ? new Cone(request.Folders(workspace, operation.Index), SparseRules.IgnoresCase(config)).ToFile()
            : request is { Items: [], Source: not SparseSource.Input } ? [.. TopLevelFiles]
            : Lines(request.Patterns(workspace, operation.Index));
        return Apply(
            workspace,
            operation,
            file,
            mode ?? current,
            mode is { } chosen
                ? [FileStep(workspace, file), ModeStep(workspace, chosen)]
                : [FileStep(workspace, file)]);
    }

    public static CheckoutReport Add(Workspace workspace, SparseRequest request)
    {
        using var operation = Operation.Begin(workspace, "sparse-checkout add");
        var config = workspace.Repository.Config;
        var mode = RequireSparse(workspace);
        byte[] file = RequireFile(workspace);
        if (mode == SparseMode.Cone)
        {
            var cone = SparseRules.ParseCone(file, config, null)
                ?? throw CheckoutException.Fatal(
                    $"'{SparseSettings.FileOf(workspace.Repository)}' is not a list of folders, so none can be added. "
                    + "Use 'pcheckout sparse-checkout set'.");
            file = new Cone(
                [.. cone.Folders, .. request.Folders(workspace, operation.Index)], SparseRules.IgnoresCase(config))
                .ToFile();
        }
        else
        {
            file = Lines([.. PatternList.Patterns(file), .. request.Patterns(workspace, operation.Index)]);
        }

        return Apply(workspace, operation, file, mode, [FileStep(workspace, file)]);
    }

    /// <param name="mode">Null keeps the mode.</param>
    public static CheckoutReport Reapply(Workspace workspace, SparseMode? mode)
    {
        using var operation = Operation.Begin(workspace, "sparse-checkout reapply");
        var current = RequireSparse(workspace);
        return Apply(
            workspace,
            operation,
            RequireFile(workspace),
            mode ?? current,
            mode is { } chosen ? [ModeStep(workspace, chosen)] : []);
    }

    /// <summary>As in git, the rules' file stays for a later return.</summary>
    public static CheckoutReport Disable(Workspace workspace)
    {
        using var operation = Operation.Begin(workspace, "sparse-checkout disable");
        return Apply(workspace, operation, [.. "/*"u8], SparseMode.Patterns, [ModeStep(workspace, SparseMode.Off)]);
    }

    /// <summary>The folders of a cone, quoted as git quotes paths, or the patterns; one a line.</summary>
    public static byte[] List(Workspace workspace)
    {
        var (config, feedback) = (workspace.Repository.Config, workspace.Invocation.Feedback);
        var mode = RequireSparse(workspace);
        if (SparseSettings.ReadFile(workspace.Repository) is not { } file)
        {
            feedback.Warn($"'{SparseSettings.FileOf(workspace.Repository)}' is missing, so every file is checked out.");
            return [];
        }

        byte highestPlain = config.GetBool("core.quotePath") == false ? byte.MaxValue : (byte)'~';
        return Lines(mode == SparseMode.Cone && SparseRules.ParseCone(file, config, feedback) is { } cone
            ? cone.Folders.Select(folder => CQuoting.Quote(folder.Span, highestPlain))
            : PatternList.Patterns(file));
    }

    private static CheckoutReport Apply(
        Workspace workspace, Operation operation, byte[] file, SparseMode mode, IReadOnlyList<Step> steps)
    {
        // After 'clone --no-checkout' there is no index, and an empty one would stage the deletion of every file.
        if (!operation.Index.Exists)
        {
            return operation.RunSteps(steps);
        }

        var config = workspace.Repository.Config;
        var rules = SparseRules.Parse(file, mode, config, workspace.Invocation.Feedback);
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
            && SparseRules.ParseCone(file, config, null) is { } cone)
        {
            LeftoverFolders.Remove(workspace, cone);
        }

        return report;
    }

    private static WriteStateFile FileStep(Workspace workspace, byte[] file) =>
        WriteStateFile.FromCurrent(workspace.Repository, SparseSettings.FileName, file);

    private static SetSparseMode ModeStep(Workspace workspace, SparseMode mode) =>
        SetSparseMode.FromCurrent(workspace.Repository, mode);

    private static SparseMode RequireSparse(Workspace workspace)
    {
        _ = workspace.WorkTree;
        return SparseSettings.Mode(workspace.Repository.Config) is not SparseMode.Off and var mode
            ? mode
            : throw CheckoutException.Fatal(
                "this worktree is not sparse. 'pcheckout sparse-checkout set FOLDER...' makes it so.");
    }

    private static byte[] RequireFile(Workspace workspace) => SparseSettings.ReadFile(workspace.Repository)
        ?? throw CheckoutException.Fatal(
            $"'{SparseSettings.FileOf(workspace.Repository)}' is missing. "
            + "'pcheckout sparse-checkout set' writes a new one.");

    private static byte[] Lines(IEnumerable<byte[]> lines) => [.. lines.SelectMany(line => line.Append((byte)'\n'))];
}
