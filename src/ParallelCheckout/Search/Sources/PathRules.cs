using System.Collections.Concurrent;
using System.Text;
using ParallelCheckout.Conversion;
using ParallelCheckout.Search.Syntax;

namespace ParallelCheckout.Search.Sources;

/// <summary>
/// Finds the <see cref="FileRules"/> of one repository's paths. A folder's attributes are read when a path in it
/// first needs them, which for a plain search is only when it matches. Thread-safe.
/// </summary>
internal sealed class PathRules(SearchedRepository repository, TextUnit unit)
{
    private readonly ConcurrentDictionary<string, FolderAttributes> folders = new();
    private readonly ConcurrentDictionary<string, FileRules> byAttributes = new();
    private readonly ConcurrentDictionary<string, TextConverter> converters = new();

    /// <summary>The root stands for content that has no path.</summary>
    public FileRules For(GitPath path)
    {
        var values = new AttributeValue[2];
        if (!path.IsRoot)
        {
            Of(path.Parent).Query.Get(path, values);
        }

        var (diff, encoding) = (values[0], values[1].Text);
        string key = $"{(int)diff.State} {diff.Text} {encoding}";
        return byAttributes.TryGetValue(key, out var rules) ? rules : byAttributes.GetOrAdd(key, Build(diff, encoding));
    }

    public Attributes AttributesOf(GitPath path) => Of(path.Parent).All;

    private FolderAttributes Of(GitPath folder)
    {
        string key = Encoding.Latin1.GetString(folder.Span);
        if (folders.TryGetValue(key, out var attributes))
        {
            return attributes;
        }

        attributes = folder.IsRoot ? null : Of(folder.Parent);
        var file = folder.Child(".gitattributes"u8);
        byte[]? content = repository.ReadAttributes(file);
        if (attributes is null || content is not null)
        {
            (GitPath, byte[])[] files = [.. attributes?.Files ?? [], (file, content ?? [])];
            var all = new Attributes(repository.Workspace.Repository, files);
            attributes = new FolderAttributes(files, all, all.Query("diff", "working-tree-encoding"));
        }

        return folders.GetOrAdd(key, attributes);
    }

    private FileRules Build(AttributeValue diff, string? encoding)
    {
        var config = repository.Workspace.Repository.Config;
        string? driver = diff.State == AttributeState.Unspecified ? "default" : diff.Text;
        string binaryKey = $"diff.{driver}.binary";
        return new FileRules(
            driver is null ? diff.State == AttributeState.Unset
                : "auto".Equals(config.Get(binaryKey), StringComparison.OrdinalIgnoreCase) ? null
                : config.GetBool(binaryKey),
            new Lazy<FunctionLines>(() => new FunctionLines(config, driver, unit)),
            driver is not null && config.Get($"diff.{driver}.textconv") is { } command
                ? converters.GetOrAdd(driver, new TextConverter(config, driver, command))
                : null,
            encoding is null || WorkTreeEncoding.IsUtf8(encoding) ? null : WorkTreeEncoding.Named(encoding));
    }

    private sealed record FolderAttributes((GitPath, byte[])[] Files, Attributes All, AttributeQuery Query);
}
