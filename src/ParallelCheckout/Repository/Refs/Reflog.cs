using System.Globalization;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Repository.Refs;

/// <summary>What goes into a reflog line, and which refs get one.</summary>
internal static class Reflog
{
    public const string ActionVariable = "GIT_REFLOG_ACTION";

    /// <summary>What a script that runs the command wants the reflog to call it, if anything.</summary>
    public static string? Action => Environment.GetEnvironmentVariable(ActionVariable);

    /// <summary>Whether a ref that has no log yet is given one.</summary>
    public static bool StartsByItself(IRepository repository, string name)
    {
        const string Key = "core.logAllRefUpdates";
        var config = repository.Config;
        if ("always".Equals(config.Get(Key), StringComparison.OrdinalIgnoreCase) || name == RefNames.Stash)
        {
            return true;
        }

        return (config.GetBool(Key) ?? (repository.Layout.WorkTree is not null || config.GetBool("core.bare") == false))
            && name.Split('/', 3) is [RefNames.Head] or ["refs", "heads" or "remotes" or "notes", _];
    }

    /// <summary>
    /// False for a name in another encoding than UTF-8, whose bytes are lost when the settings are read.
    /// </summary>
    public static bool CanSpellIdentity(GitConfig config) =>
        !(Identity(config, "name") + Identity(config, "email")).Contains('\uFFFD');

    public static string Line(IRepository repository, ObjectId old, ObjectId id, string message)
    {
        var config = repository.Config;
        string name = Identity(config, "name") ?? Account.FullName();
        string email = Identity(config, "email") ?? Environment.GetEnvironmentVariable("EMAIL") ?? Account.Address();
        string text = string.Join(' ', message.Split([' ', '\t', '\r', '\n'], StringSplitOptions.RemoveEmptyEntries));
        return (old.IsNone ? repository.Format.Zero : old).ToString() + " " + id.ToString()
            + " " + Tidy(name.Length > 0 ? name : Environment.UserName) + " <" + Tidy(email) + "> " + Time()
            + (text.Length > 0 ? "\t" : "") + text + "\n";
    }

    /// <summary>
    /// The "author" or "committer" of a commit made now. Null if git would have to guess, tidy or parse a part of it.
    /// </summary>
    public static string? PlainIdentity(GitConfig config, string role)
    {
        static bool IsPlain(string? text) =>
            text is [> ' ' and not '.', .., > ' ' and not '.'] && Tidy(text) == text && !text.Contains('\uFFFD');

        string? name = Identity(config, "name", role), email = Identity(config, "email", role);
        string date = Environment.GetEnvironmentVariable($"GIT_{role.ToUpperInvariant()}_DATE") ?? "";
        bool isRaw = date.TrimStart('@').Split(' ') is [['1', ..] seconds, ['+', '0', >= '0' and <= '9', '0', '0']]
            && seconds.Length == 10 && seconds.All(char.IsAsciiDigit);
        return IsPlain(name) && IsPlain(email) && (isRaw || date == "")
            ? $"{name} <{email}> {(isRaw ? date.TrimStart('@') : Now())}"
            : null;
    }

    private static string? Identity(GitConfig config, string part, string role = "committer") =>
        Environment.GetEnvironmentVariable($"GIT_{role}_{part}".ToUpperInvariant())
        ?? (config.Get($"{role}.{part}") is { Length: > 0 } own ? own : config.Get("user." + part));

    /// <summary>Drops punctuation at the ends, and whatever would end the field early.</summary>
    private static string Tidy(string text) =>
        string.Concat(
            text.Trim([' ', '\t', '\r', '\n', ',', ':', ';', '<', '>', '"', '\\', '\'']).Split('<', '>', '\n'));

    private static string Now() => Stamp(DateTimeOffset.UtcNow.ToUnixTimeSeconds());

    private static string Time()
    {
        string text = Environment.GetEnvironmentVariable("GIT_COMMITTER_DATE") ?? "";
        string[] raw = text.TrimStart('@').Split(' ');
        if (raw is [_] or [_, ['+' or '-', _, _, _, _]]
            && long.TryParse(raw[0], NumberStyles.None, CultureInfo.InvariantCulture, out long seconds))
        {
            return raw.Length == 2 ? string.Join(' ', raw) : Stamp(seconds);
        }

        // The date only labels a line that is written after the files, so one that cannot be read must not
        // fail the command.
        return text != "" && DateTimeOffset.TryParse(text, CultureInfo.InvariantCulture, out var date)
            ? Stamp(date.ToUnixTimeSeconds(), date.Offset)
            : Now();
    }

    private static string Stamp(long seconds) => Stamp(seconds, Account.UtcOffset(seconds));

    private static string Stamp(long seconds, TimeSpan offset) =>
        $"{seconds} {(offset < TimeSpan.Zero ? '-' : '+')}{Math.Abs((offset.Hours * 100) + offset.Minutes):D4}";
}
