namespace ParallelCheckout;

/// <summary>Why a command did not complete. The values are the tool's exit codes.</summary>
public enum FailureKind
{
    /// <summary>The command would have lost work, or a path could not be written.</summary>
    Refused = 1,

    /// <summary>The repository, a revision or a program is missing or damaged.</summary>
    Fatal = 128,

    /// <summary>The arguments ask for something that pcheckout does not do.</summary>
    Usage = 129,
}

/// <summary>
/// An expected failure. Its message names the path, the cause and the cure, and is fit to show to a user.
/// </summary>
public sealed class CheckoutException : Exception
{
    internal CheckoutException(FailureKind kind, string message, Exception? cause = null)
        : base(message, cause) =>
            (Kind, Refusals) = (kind, (cause as CheckoutException)?.Refusals ?? []);

    /// <summary>The kind of failure.</summary>
    public FailureKind Kind { get; }

    /// <summary>What stood against the command, as data. Empty where the message is all that there is to say.</summary>
    public IReadOnlyList<CheckoutRefusal> Refusals { get; internal init; }

    /// <inheritdoc cref="CheckoutReport.Hooks"/>
    public IReadOnlyList<HookResult> Hooks { get; internal set; } = [];

    /// <inheritdoc cref="CheckoutReport.ProgramOutput"/>
    public string ProgramOutput { get; internal set; } = "";

    /// <summary>
    /// Whether git can do what pcheckout does not. That counts only while a command's route is being chosen.
    /// </summary>
    internal bool IsLeftToGit { get; private init; }

    /// <summary>Whether the fault lies in the revision itself, so that no second try can succeed.</summary>
    internal bool IsAboutRevision { get; private init; }

    internal static CheckoutException BadRevision(string message) =>
        new(FailureKind.Fatal, message) { IsAboutRevision = true };

    /// <summary>Whether it is a merge of two histories that failed, and not the mere move of a branch.</summary>
    internal bool IsFailedMerge { get; init; }

    internal static CheckoutException Refused(string message, Exception? cause = null) =>
        new(FailureKind.Refused, message, cause);

    internal static CheckoutException Fatal(string message, Exception? cause = null) =>
        new(FailureKind.Fatal, message, cause);

    internal static CheckoutException Usage(string message) => new(FailureKind.Usage, message) { IsLeftToGit = true };

    /// <summary>A setting or a format that only git has.</summary>
    internal static CheckoutException Unsupported(string message) => Fatal(message).LeftToGit();

    /// <summary>The same failure, of a case that git can deal with.</summary>
    internal CheckoutException LeftToGit() =>
        new(Kind, Message, InnerException) { IsLeftToGit = true, Refusals = Refusals };

    /// <summary>The same failure with its reason as data.</summary>
    internal CheckoutException Because(RefusalKind kind, IEnumerable<GitPath> paths, string cure) =>
        new(Kind, Message, InnerException) { Refusals = [new CheckoutRefusal(kind, paths, cure)] };

    /// <summary>The same failure as its superproject sees it.</summary>
    internal CheckoutException InSubmodule(GitPath folder) => new(Kind, $"in the submodule '{folder}': {Message}", this)
    {
        Refusals =
        [
            .. Refusals.Select(inner =>
                new CheckoutRefusal(inner.Kind, inner.GitPaths.Select(path => folder.Child(path.Span)), inner.Cure))
        ],
    };
}
