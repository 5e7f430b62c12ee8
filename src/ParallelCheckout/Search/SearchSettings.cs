using ParallelCheckout.Processes;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Search.Syntax;

namespace ParallelCheckout.Search;

/// <summary>What the configuration and the locale say, before any flag does.</summary>
internal static class SearchSettings
{
    public static SearchOptions Defaults(GitConfig config) => new()
    {
        Syntax = config.Get("grep.patternType") switch
        {
            null or "default" =>
                config.GetBool("grep.extendedRegexp") == true ? PatternSyntax.Extended : PatternSyntax.Basic,
            "basic" => PatternSyntax.Basic,
            "extended" => PatternSyntax.Extended,
            "fixed" => PatternSyntax.Fixed,
            "perl" => PatternSyntax.Perl,
            _ => throw CheckoutException.Fatal("grep.patternType must be basic, extended, fixed, perl or default."),
        },
        Unit = IsLocaleUtf8() ? TextUnit.Utf8 : TextUnit.Byte,
        LineNumbers = config.GetBool("grep.lineNumber") == true,
        Columns = config.GetBool("grep.column") == true,
        FullNames = config.GetBool("grep.fullName") == true,
        QuoteNonAscii = config.GetBool("core.quotePath") != false,
    };

    /// <summary>Null for "only on a terminal".</summary>
    public static bool? WantsColour(GitConfig config)
    {
        string key = config.Get("color.grep") is null ? "color.ui" : "color.grep";
        return config.Get(key)?.ToLowerInvariant() switch
        {
            "always" => true,
            "never" => false,
            null or "auto" => null,
            _ => config.GetBool(key) == true ? null : false,
        };
    }

    private static bool IsLocaleUtf8() =>
        (Programs.Variable("LC_ALL") ?? Programs.Variable("LC_CTYPE") ?? Programs.Variable("LANG"))
            ?.Replace("-", "", StringComparison.Ordinal).Contains("utf8", StringComparison.OrdinalIgnoreCase)
        ?? OperatingSystem.IsWindows();
}
