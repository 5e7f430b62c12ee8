using System.Collections.Concurrent;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Conversion;

/// <summary>
/// The attributes of a tree's paths, from its own files and from the info, global and system files. Thread-safe.
/// </summary>
internal sealed class Attributes
{
    private readonly List<AttributeFile> files = [];
    private readonly ConcurrentDictionary<string, AttributeQuery> singles = [];

    public Attributes(IRepository repository, IEnumerable<(GitPath File, byte[] Content)> gitattributesFiles)
    {
        RequireSupported(repository.Config);
        bool ignoreCase = repository.Config.GetBool("core.ignorecase") == true;
        AddOuter("[attr]binary -diff -merge -text"u8);
        AddOuter(RuleFiles.SystemAttributes());
        AddOuter(RuleFiles.Global(repository, "core.attributesfile", "attributes"));
        foreach (var (file, content) in gitattributesFiles)
        {
            files.Add(new AttributeFile(content, file.Parent, ignoreCase));
        }

        AddOuter(RuleFiles.Info(repository, "attributes"));

        void AddOuter(ReadOnlySpan<byte> content) => files.Add(new AttributeFile(content, default, ignoreCase));
    }

    public static void RequireSupported(GitConfig config)
    {
        if (config.Get("attr.tree") is { Length: > 0 }
            || Host.RepositoryVariable("GIT_ATTR_SOURCE") is not null)
        {
            throw CheckoutException.Unsupported(
                "reading attributes from another tree is not supported. "
                + "Unset attr.tree and GIT_ATTR_SOURCE, or use git.");
        }
    }

    /// <summary>For look-ups of several attributes at once.</summary>
    public AttributeQuery Query(params string[] names) => new(names, files);

    public AttributeValue Get(GitPath path, string name)
    {
        Span<AttributeValue> value = [default];
        singles.GetOrAdd(name, static (only, attributes) => attributes.Query(only), this).Get(path, value);
        return value[0];
    }
}
