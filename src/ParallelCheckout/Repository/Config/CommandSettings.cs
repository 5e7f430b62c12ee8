using System.Globalization;
using System.Text;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Repository.Config;

/// <summary>
/// Settings that come from <c>-c</c> and from the environment, and the way they travel to a child program.
/// </summary>
internal static class CommandSettings
{
    private const string Variable = Programs.SettingsVariable;

    /// <summary>Reads <c>key=value</c> or a bare key.</summary>
    public static ConfigEntry Parse(string setting) =>
        setting.Split('=', 2) is [var key, var value] ? Entry(key, value) : Entry(setting, "true");

    public static List<ConfigEntry> All(IReadOnlyList<string> settings)
    {
        List<ConfigEntry> entries = [];
        if (Environment.GetEnvironmentVariable("GIT_CONFIG_COUNT") is { Length: > 0 } text)
        {
            int count = int.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out int number)
                ? number
                : throw CheckoutException.Fatal("GIT_CONFIG_COUNT is not a number; correct or unset it.");
            for (int i = 0; i < count; i++)
            {
                entries.Add(Entry(Required($"GIT_CONFIG_KEY_{i}"), Required($"GIT_CONFIG_VALUE_{i}")));
            }
        }

        return [.. entries, .. Decode(Environment.GetEnvironmentVariable(Variable) ?? ""), .. settings.Select(Parse)];
    }

    /// <summary>Reads words of the forms <c>'key=value'</c>, <c>'key'='value'</c> and <c>'key'=</c>.</summary>
    public static List<ConfigEntry> Decode(ReadOnlySpan<char> text)
    {
        List<ConfigEntry> entries = [];
        for (text = text.TrimStart(); !text.IsEmpty; text = text.TrimStart())
        {
            string word = Unquote(ref text);
            if (text is ['=', ..])
            {
                text = text[1..];
                entries.Add(Entry(word, text is ['\'', ..] ? Unquote(ref text) : "true"));
            }
            else
            {
                entries.Add(Parse(word));
            }
        }

        return entries;
    }

    private static string Unquote(ref ReadOnlySpan<char> text)
    {
        var word = new StringBuilder();
        while (text is ['\'', .. var rest] && rest.IndexOf('\'') is >= 0 and var end)
        {
            word.Append(rest[..end]);
            text = rest[(end + 1)..];
            if (text is not ['\\', var escaped, '\'', ..])
            {
                return word.ToString();
            }

            word.Append(escaped);
            text = text[2..];
        }

        throw CheckoutException.Fatal($"{Variable} is not a list of quoted settings; correct or unset it.");
    }

    private static ConfigEntry Entry(string key, string value) =>
        key.IndexOf('.') > 0 && key[^1] != '.' && !key.Contains('\n')
            ? new ConfigEntry(GitConfig.Canonical(key), value, ConfigScope.Command)
            : throw CheckoutException.Fatal(
                $"'{GitPath.From(key)}' is not a configuration key; write it as section.name.");

    private static string Required(string name) =>
        Environment.GetEnvironmentVariable(name)
        ?? throw CheckoutException.Fatal($"{name} is not set; set it or lower GIT_CONFIG_COUNT.");
}
