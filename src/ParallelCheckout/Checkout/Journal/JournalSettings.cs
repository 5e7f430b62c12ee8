using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Checkout.Journal;

/// <summary>The part of a command's <c>-c</c> settings that a journal may hold. Any other could be a secret.</summary>
/// <param name="Kept">Settings that bear on the files, and whose values are switches, numbers or paths.</param>
/// <param name="Withheld">The keys of filter commands, which bear on the files too, but are free text.</param>
internal sealed record JournalSettings(IReadOnlyList<string> Kept, IReadOnlyList<string> Withheld)
{
    private static string[] HarmlessKeys =>
    [
        "core.attributesfile", "core.checkroundtripencoding", "core.checkstat", "core.eol", "core.excludesfile",
        "core.autocrlf", "core.hidedotfiles", "core.hookspath", "core.logallrefupdates", "core.safecrlf",
        "core.sharedrepository", "include.path", "lfs.fetchexclude", "lfs.fetchinclude", "lfs.storage",
        "safe.directory", "user.email", "user.name", "committer.email", "committer.name", "core.fsync",
        "core.fsyncmethod",
    ];

    public static JournalSettings Of(IReadOnlyList<string> settings)
    {
        List<string> kept = [], withheld = [];
        foreach (string setting in settings)
        {
            var (key, value, _) = CommandSettings.Parse(setting);
            if (IsHarmless(key, value))
            {
                kept.Add(setting);
            }
            else if (key.StartsWith("filter.", StringComparison.Ordinal))
            {
                withheld.Add(key);
            }
        }

        return new(kept, withheld);
    }

    /// <summary>Without its filters, a resume would write other content than the command did.</summary>
    public void RequireWithheld(GitConfig config)
    {
        if (Withheld.FirstOrDefault(key => config.Get(key) is null) is { } missing)
        {
            throw CheckoutException.Refused(
                $"the interrupted command was given {missing}, which the journal does not keep, as it could hold a "
                + $"secret. Give it again: 'pcheckout -c {missing}=COMMAND resume'. 'pcheckout abort' needs nothing.");
        }
    }

    private static bool IsHarmless(string key, string value) => key.Split('.') switch
    {
        ["pcheckout" or "index" or "checkout" or "sparse" or "feature", _] => true,
        ["core" or "filter" or "hook" or "lfs" or "submodule", ..] when !key.Contains('/') && IsSwitch(value) => true,
        _ => HarmlessKeys.Contains(key),
    };

    private static bool IsSwitch(string value) =>
        value.Length <= "false".Length && GitConfig.ParseBool(value) is not null;
}
