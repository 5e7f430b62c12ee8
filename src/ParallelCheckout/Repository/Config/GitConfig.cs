using System.Globalization;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Repository.Config;

/// <summary>Where a setting comes from; a later scope overrides an earlier one.</summary>
internal enum ConfigScope
{
    System,
    Global,
    Local,
    Worktree,
    Command,
}

/// <summary>
/// One setting. The key's section and name are in lower case, and a key that stood alone has the value "true".
/// </summary>
internal sealed record ConfigEntry(string Key, string Value, ConfigScope Scope);

/// <summary>An immutable snapshot of git's settings. The last value of a key wins.</summary>
internal sealed class GitConfig
{
    private readonly Dictionary<string, List<string>> values = new(StringComparer.Ordinal);

    public GitConfig(IReadOnlyList<ConfigEntry> entries, IReadOnlyList<string> settings)
    {
        Entries = entries;
        Settings = settings;
        foreach (var entry in entries)
        {
            if (!values.TryGetValue(entry.Key, out var list))
            {
                values[entry.Key] = list = [];
            }

            list.Add(entry.Value);
        }
    }

    public IReadOnlyList<ConfigEntry> Entries { get; }

    /// <summary>The <c>-c</c> arguments, which child programs inherit.</summary>
    public IReadOnlyList<string> Settings { get; }

    public WritePolicy Writing => field ??= WriteSettings.Read(this);

    /// <summary>A snapshot of nothing but settings written as <c>-c</c> takes them.</summary>
    public static GitConfig Of(params string[] settings) =>
        new(Array.ConvertAll(settings, CommandSettings.Parse), settings);

    /// <summary>Lowers the section and the name; a subsection keeps its case.</summary>
    public static string Canonical(string key)
    {
        int first = key.IndexOf('.') + 1;
        int last = key.LastIndexOf('.') + 1;
        return key[..first].ToLowerInvariant() + key[first..last] + key[last..].ToLowerInvariant();
    }

    /// <summary>Null when the text is none of git's spellings of true and false.</summary>
    public static bool? ParseBool(string text) => text.ToLowerInvariant() switch
    {
        "true" or "yes" or "on" => true,
        "false" or "no" or "off" or "" => false,
        _ => ParseInt(text) is long number ? number != 0 : null,
    };

    /// <summary>A switch in the environment, such as GIT_CONFIG_NOSYSTEM.</summary>
    public static bool IsVariableOn(string name) =>
        Environment.GetEnvironmentVariable(name) is { } text
        && (ParseBool(text) ?? throw Bad("boolean", name, text, "true or false"));

    public string? Get(string key) => values.TryGetValue(Canonical(key), out var list) ? list[^1] : null;

    public IReadOnlyList<string> GetAll(string key) => values.TryGetValue(Canonical(key), out var list) ? list : [];

    public bool? GetBool(string key) =>
        Get(key) is { } text ? ParseBool(text) ?? throw Bad("boolean", key, text, "true or false") : null;

    public long? GetInt(string key) =>
        Get(key) is { } text ? ParseInt(text) ?? throw Bad("numeric", key, text, "a whole number") : null;

    /// <summary>The value with a leading <c>~</c> or <c>%(prefix)</c> expanded. It may be relative.</summary>
    public string? GetPath(string key) => Get(key) switch
    {
        null => null,
        var text when text.Split(":(optional)", 2) is ["", var path] =>
            GitFolders.Expand(path) is var file && Path.Exists(file) ? file : null,
        var text => GitFolders.Expand(text),
    };

    /// <summary>The subsections of a section, such as the names of the remotes, in order of first appearance.</summary>
    public List<string> Subsections(string section)
    {
        List<string> names = [];
        HashSet<string> seen = [];
        foreach (var entry in Entries)
        {
            int first = entry.Key.IndexOf('.');
            int last = entry.Key.LastIndexOf('.');
            if (last > first
                && entry.Key.AsSpan(0, first).SequenceEqual(section)
                && seen.Add(entry.Key[(first + 1)..last]))
            {
                names.Add(entry.Key[(first + 1)..last]);
            }
        }

        return names;
    }

    private static long? ParseInt(string text)
    {
        int shift = text.Length == 0 ? 0 : 10 * ("kmg".IndexOf(char.ToLowerInvariant(text[^1])) + 1);
        var digits = shift == 0 ? text : text.AsSpan(0, text.Length - 1);
        bool hex = digits.StartsWith("0x", StringComparison.OrdinalIgnoreCase);
        var style = hex
            ? NumberStyles.AllowHexSpecifier
            : NumberStyles.AllowLeadingSign | NumberStyles.AllowLeadingWhite;
        bool valid = long.TryParse(hex ? digits[2..] : digits, style, CultureInfo.InvariantCulture, out long number);
        return valid && (number << shift) >> shift == number ? number << shift : null;
    }

    private static CheckoutException Bad(string kind, string key, string text, string expected) =>
        CheckoutException.Fatal($"{GitPhrases.BadSetting(kind, $"{GitPath.From(text)}", key)}. Set it to {expected}.");
}
