namespace ParallelCheckout.Search;

/// <summary>
/// What starts a function in the languages that git has a diff driver for, in Perl syntax. These are written from each
/// language's grammar and tested against git on ordinary code; they are not git's own expressions.
/// </summary>
internal static class Languages
{
    /// <summary>Null for a driver that git does not know either.</summary>
    public static string? FunctionPatterns(string driver) => driver switch
    {
        // Anything in the first column that begins like a name, unless it is a label.
        "cpp" => """
            !^\w+:\s*(?:$|//|/\*)
            ^(?:::\s*)?[_a-zA-Z]
            """,

        // A type, a method (two words and a parameter list) or a property (two words and no more).
        "csharp" => """
            !\b(?:if|else|for|foreach|while|do|switch|case|default|catch|using|lock|fixed|return|throw|new)(?:[\s(]|$)
            ^\s*(?:[a-z]+\s+)*(?:namespace|class|struct|record|interface|enum)\s
            ^\s*[\w@.\[\]]+(?:<[^;=()]+>)?(?:\s+[\w@.\[\]]+(?:<[^;=()]+>)?)+\s*\([^;]*$
            ^\s*[\w@.\[\]]+(?:<[^;=()]+>)?(?:\s+[\w@.\[\]]+(?:<[^;=()]+>)?)+[^;=:,()]*$
            """,
        "java" => """
            !^\s*(?:if|for|while|do|switch|catch|return|throw|new)
            ^\s*(?:[-a-z]+\s+)*(?:class|interface|record|enum)\s
            ^\s*(?:[\w<>\[\]?&.,]+\s+)+\w+\s*\([^;]*$
            """,
        "golang" => @"^\s*(?:func|type\s.*(?:struct|interface))",
        "python" => @"^\s*(?:async\s+def|def|class)\s",
        "ruby" => @"^\s*(?:def|class|module)\s",
        "rust" => @"^\s*(?:pub(?:\(.+?\))?\s+)?(?:(?:const|async|unsafe|extern\s+"".+?"")\s+)?"
            + @"(?:fn|impl|trait|struct|enum|union|mod|macro_rules!)[\s<][^;]*$",
        "php" =>
            @"^\s*(?:(?:abstract|final|static|public|protected|private)\s+)*(?:function|class|interface|trait|enum)",
        "markdown" => @"^ ? ? ?##?#?#?#?#?[ \t]",
        "html" => @"^\s*<[hH][1-6](?:>|\s.*>)",
        "ada" or "bash" or "bibtex" or "css" or "dts" or "elixir" or "fortran" or "fountain" or "ini" or "kotlin"
            or "matlab" or "objc"
            or "pascal" or "perl" or "r" or "scheme" or "swift" or "tex" => throw CheckoutException.Usage(
                $"-p and -W do not support git's built-in diff driver '{driver}'; "
                + $"set diff.{driver}.xfuncname, or use git grep"),
        _ => null,
    };
}
