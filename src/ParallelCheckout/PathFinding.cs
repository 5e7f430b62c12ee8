namespace ParallelCheckout;

/// <summary>How badly a path fares on Windows. The words are SARIF's.</summary>
public enum Severity
{
    /// <summary>Git for Windows, as installed, cannot check the path out.</summary>
    Error,

    /// <summary>It can, but not everywhere or not as spelled.</summary>
    Warning,

    /// <summary>It depends on the user's settings.</summary>
    Note,
}

/// <summary>Something about a path that goes wrong on Windows.</summary>
/// <param name="Path">The path, relative to the top of the tree.</param>
/// <param name="Severity">How bad it is.</param>
/// <param name="Rule">A stable code, such as <c>reserved-name</c> or <c>long-path</c>.</param>
/// <param name="Message">The fault in words.</param>
public sealed record PathFinding(string Path, Severity Severity, string Rule, string Message);
