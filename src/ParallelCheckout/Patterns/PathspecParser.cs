using System.Text;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Patterns;

/// <summary>Reads pathspec arguments: https://git-scm.com/docs/gitglossary#def_pathspec.</summary>
internal sealed class PathspecParser(GitPath prefix, string? workTree)
{
    private const string ReservedSigns = "\"#%&',-;<=>@_`~";
    private const string AllLiteralVariable = "GIT_LITERAL_PATHSPECS";

    private readonly bool allLiteral = IsSet(AllLiteralVariable);
    private readonly bool allGlob = IsSet("GIT_GLOB_PATHSPECS");
    private readonly bool noGlob = IsSet("GIT_NOGLOB_PATHSPECS");
    private readonly bool allIgnoreCase = IsSet("GIT_ICASE_PATHSPECS");

    public PathspecItem Parse(string argument, int position)
    {
        if (argument.Length == 0)
        {
            throw CheckoutException.Fatal("an empty string is not a pathspec; use '.' to match every path");
        }

        var (magic, name) = ReadMagic(argument);
        magic = WithDefaults(magic, argument);
        if ((magic & PathspecMagic.Top) != 0)
        {
            return new PathspecItem(position, Encoding.UTF8.GetBytes(name), 0, magic);
        }

        name = HostPaths.Slashed(name);
        var (text, prefixLength) = Path.IsPathRooted(name)
            ? Resolve(default, InsideWorkTree(name), argument)
            : Resolve(prefix, name, argument);
        return new PathspecItem(position, text, prefixLength, magic);
    }

    public static (PathspecMagic Magic, string Name) ReadMagic(string argument) =>
        argument is not [':', ..] || IsSet(AllLiteralVariable) ? (PathspecMagic.None, argument)
        : argument is [_, '(', ..] ? ReadWords(argument)
        : ReadSigns(argument);

    private static bool IsSet(string variable) =>
        Environment.GetEnvironmentVariable(variable)?.ToUpperInvariant() is not (null or "" or "0" or "FALSE"
            or "NO" or "OFF");

    private static string Shown(string argument) => $"'{GitPath.From(argument)}'";

    private static (PathspecMagic Magic, string Name) ReadWords(string argument)
    {
        int end = argument.IndexOf(')');
        if (end < 0)
        {
            throw CheckoutException.Fatal($"the magic of pathspec {Shown(argument)} lacks its closing ')'");
        }

        var magic = PathspecMagic.None;
        foreach (string word in argument[2..end].Split(',', StringSplitOptions.RemoveEmptyEntries))
        {
            magic |= word switch
            {
                "top" => PathspecMagic.Top,
                "literal" => PathspecMagic.Literal,
                "glob" => PathspecMagic.Glob,
                "icase" => PathspecMagic.IgnoreCase,
                "exclude" => PathspecMagic.Exclude,
                _ when word.Split(':')[0] is "attr" or "prefix" => throw CheckoutException.Usage(
                    $"the pathspec magic {Shown(word)} is not supported; use git for this command"),
                _ => throw CheckoutException.Fatal(
                    $"unknown magic {Shown(word)} in pathspec {Shown(argument)}; "
                    + "the known ones are top, literal, glob, icase and exclude"),
            };
        }

        return (magic, argument[(end + 1)..]);
    }

    private static (PathspecMagic Magic, string Name) ReadSigns(string argument)
    {
        var magic = PathspecMagic.None;
        int at = 1;
        for (; at < argument.Length && argument[at] is '/' or '!' or '^'; at++)
        {
            magic |= argument[at] == '/' ? PathspecMagic.Top : PathspecMagic.Exclude;
        }

        string name = argument[at..];
        return name.Length > 0 && ReservedSigns.Contains(name[0])
            ? throw CheckoutException.Fatal(
                $"unknown magic '{name[0]}' in pathspec {Shown(argument)}; put a ':' before it if it starts the name")
            : (magic, name.StartsWith(':') ? name[1..] : name);
    }

    public static (byte[] Text, int PrefixLength) Resolve(GitPath start, string name, string argument)
    {
        var path = start;
        int prefixLength = start.IsRoot ? 0 : start.Length + 1;
        string[] parts = name.Split('/');
        foreach (string part in parts)
        {
            if (part == "..")
            {
                path = path.IsRoot ? throw Outside(argument) : path.Parent;
                prefixLength = Math.Min(prefixLength, path.IsRoot ? 0 : path.Length + 1);
            }
            else if (part is not ("" or "."))
            {
                path = path.Child(Encoding.UTF8.GetBytes(part));
            }
        }

        return ((parts[^1] is "" or "." or ".." ? path.Child([]) : path).Span.ToArray(), prefixLength);
    }

    private static CheckoutException Outside(string argument) =>
        CheckoutException.Fatal($"{GitPhrases.OutsideRepository(Shown(argument))}; name a path inside the work tree");

    private PathspecMagic WithDefaults(PathspecMagic magic, string argument)
    {
        if ((allGlob && noGlob) || (allLiteral && (allGlob || allIgnoreCase)))
        {
            throw CheckoutException.Fatal("the GIT_*_PATHSPECS variables contradict each other; unset all but one");
        }

        const PathspecMagic Syntax = PathspecMagic.Literal | PathspecMagic.Glob;
        magic |= (magic & Syntax) switch
        {
            Syntax => throw CheckoutException.Fatal($"pathspec {Shown(argument)} cannot be both literal and glob"),
            PathspecMagic.None when allLiteral || noGlob => PathspecMagic.Literal,
            PathspecMagic.None when allGlob => PathspecMagic.Glob,
            _ => PathspecMagic.None,
        };
        return allIgnoreCase ? magic | PathspecMagic.IgnoreCase : magic;
    }

    /// <summary>The part of an absolute path below the work tree, which the path may reach through a link.</summary>
    private string InsideWorkTree(string absolute)
    {
        string path = HostPaths.Slashed(Path.GetFullPath(absolute));
        if (workTree is not null && path.StartsWith($"{HostPaths.Slashed(workTree)}/", StringComparison.Ordinal))
        {
            return path[workTree.Length..];
        }

        string folder = Path.GetPathRoot(path)!;
        string[] parts = path[folder.Length..].Split('/');
        for (int used = 0; workTree is not null && used <= parts.Length; used++)
        {
            if (HostPaths.Same(HostPaths.Real(Path.Join(folder, Path.Join(parts[..used]))), HostPaths.Real(workTree)))
            {
                return string.Join('/', parts[used..]);
            }
        }

        throw Outside(absolute);
    }
}
