using System.Text;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Repository.Config;

/// <summary>Edits a configuration file as <c>git config</c> does. All that is not edited keeps its bytes.</summary>
internal static class ConfigFile
{
    /// <summary>Replaces every value of each key, all in one step; null removes them.</summary>
    public static void Set(WritePolicy policy, string file, params (string Key, string? Value)[] changes)
    {
        file = OwnFiles.Followed(file);
        using var locked = GitLock.Take(file, policy);

        // With one character for each byte, text in any encoding comes back as it was.
        string before = Encoding.Latin1.GetString(OwnFiles.Read(file) ?? []);
        string after = changes.Aggregate(before, (text, change) => Edit(
            text, file, Bytes(change.Key), change.Value is null ? null : Bytes(change.Value)));
        if (after != before)
        {
            locked.Replace(Encoding.Latin1.GetBytes(after));
        }

        static string Bytes(string text) => Encoding.Latin1.GetString(Encoding.UTF8.GetBytes(text));
    }

    /// <summary>The text as it stands between double quotes.</summary>
    public static string Escaped(string text) => text.Replace(@"\", @"\\").Replace("\"", "\\\"");

    private static string Edit(string text, string file, string key, string? value)
    {
        if (key.Contains('\n') || key.LastIndexOf('.') is not (> 0 and var dot))
        {
            throw CheckoutException.Fatal($"'{GitPath.From(key)}' cannot be a key in '{file}'.");
        }

        string canonical = GitConfig.Canonical(key), section = canonical[..dot];
        var parts = ConfigParser.Parts(text, file);
        if (value is null && !parts.Exists(part => part.Key == canonical))
        {
            return text;
        }

        // The last line must end before another can follow, also one that a backslash continues.
        if (text is [.., not '\n'] || (parts is [.., var final] && final.End > text.Length))
        {
            return Edit(text + "\n", file, key, value);
        }

        string line = value is null ? "" : $"\t{key[(dot + 1)..]} = {Quoted(value)}\n";
        if (!parts.Exists(part => part.Key == canonical))
        {
            return parts.FindLast(part => part.Section == section) is { } last
                ? Splice(text, last.End, last.End, line)
                : text + Header(key[..dot]) + line;
        }

        // From the end, so that the places of the parts before stay true.
        for (int i = parts.Count - 1; i >= 0; i--)
        {
            var part = parts[i];
            if (part.Key == canonical)
            {
                text = Splice(text, part.Start, part.End, line);
                line = "";
            }
            else if (part.Key is null
                && parts.ElementAtOrDefault(i + 1)?.Key == canonical
                && text.AsSpan(part.End).TrimStart() is ([] or ['[', ..]) and var rest)
            {
                // The section is left with neither a key nor a comment.
                text = Splice(text, part.Start, text.Length - rest.Length, "");
            }
        }

        return text;
    }

    /// <summary>What came before on the same line, such as the section's header, gets a line of its own.</summary>
    private static string Splice(string text, int start, int end, string line)
    {
        var before = text.AsSpan(0, start).TrimEnd(" \t");
        return string.Concat(before, before is [] or [.., '\n'] ? "" : "\n", line, text.AsSpan(end));
    }

    private static string Header(string section) => section.Split('.', 2) is [var name, var subsection]
        ? $"[{name} \"{Escaped(subsection)}\"]\n"
        : $"[{section}]\n";

    private static string Quoted(string value)
    {
        string text = Escaped(value).Replace("\n", @"\n").Replace("\t", @"\t");
        return value is [' ', ..] or [.., ' '] || value.AsSpan().ContainsAny("#;\r") ? $"\"{text}\"" : text;
    }
}
