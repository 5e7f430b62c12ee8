using System.Collections.Concurrent;
using System.Text;
using ParallelCheckout.Patterns;

namespace ParallelCheckout.Repository.Config;

/// <summary>
/// Which untracked paths git ignores: by each folder's <c>.gitignore</c>, info/exclude and the user's
/// file. Thread-safe.
/// </summary>
internal sealed class IgnoreRules
{
    private readonly Func<GitPath, byte[]?>? readFile;
    private readonly bool ignoreCase;
    private readonly Level outer;
    private readonly PatternList given;
    private readonly ConcurrentDictionary<GitPath, Level?> folders = [];

    /// <param name="readFile">
    /// Gives the content of a <c>.gitignore</c>, or null. Any thread may call it. Without it no file of rules counts.
    /// </param>
    /// <param name="patterns">From the command line; they outrank every file.</param>
    public IgnoreRules(IRepository repository, Func<GitPath, byte[]?>? readFile, params IEnumerable<string> patterns)
    {
        this.readFile = readFile;
        ignoreCase = repository.Config.GetBool("core.ignorecase") == true;
        given = new PatternList(patterns.Select(Encoding.UTF8.GetBytes), default, ignoreCase);
        if (readFile is null)
        {
            outer = new Level(given, null);
            return;
        }

        var global = new Level(
            PatternList.Parse(RuleFiles.Global(repository, "core.excludesfile", "ignore"), default, ignoreCase), null);
        outer = new Level(PatternList.Parse(RuleFiles.Info(repository, "exclude"), default, ignoreCase), global);
    }

    /// <summary>Nothing inside an ignored folder can be taken back by a '!' line.</summary>
    public bool IsIgnored(GitPath path, bool isFolder) =>
        RulesInside(path.Parent) is not { } level || Ignores(level, path, isFolder);

    private bool Ignores(Level? level, GitPath path, bool isFolder)
    {
        bool? ignores = given.Match(path, isFolder);
        for (; ignores is null && level is not null; level = level.Weaker)
        {
            ignores = level.Patterns.Match(path, isFolder);
        }

        return ignores ?? false;
    }

    /// <summary>Null when the folder, or one above it, is ignored.</summary>
    private Level? RulesInside(GitPath folder)
    {
        if (folders.TryGetValue(folder, out var known))
        {
            return known;
        }

        var level = folder.IsRoot ? outer
            : RulesInside(folder.Parent) is { } above && !Ignores(above, folder, isFolder: true) ? above
            : null;
        if (level is not null && readFile?.Invoke(folder.Child(".gitignore"u8)) is { } content)
        {
            level = new Level(PatternList.Parse(content, folder, ignoreCase), level);
        }

        return folders.GetOrAdd(folder, level);
    }

    private sealed record Level(PatternList Patterns, Level? Weaker);
}
