namespace ParallelCheckout.Repository.Refs;

/// <summary>The rules of git-check-ref-format(1) and gitrevisions(7) for names.</summary>
internal static class RefNames
{
    public const string Head = "HEAD";
    public const string Heads = "refs/heads/";
    public const string Tags = "refs/tags/";
    public const string Remotes = "refs/remotes/";

    /// <summary>The stash list is this ref's log, so it has one whatever the settings say.</summary>
    public const string Stash = "refs/stash";

    /// <summary>Whether the text can be a ref's name, or the end of one.</summary>
    public static bool IsValid(string name)
    {
        char previous = '/';
        foreach (char c in name)
        {
            if (!MayFollow(previous, c))
            {
                return false;
            }

            previous = c;
        }

        return previous is not ('/' or '.')
            && name != "@"
            && !(name + "/").Contains(".lock/", StringComparison.Ordinal);
    }

    /// <param name="previous">A slash at the start of a name.</param>
    public static bool MayFollow(char previous, char c) =>
        c is not (<= ' ' or '\x7f' or '~' or '^' or ':' or '?' or '*' or '[' or '\\')
        && (previous, c) is not (('/', '/' or '.') or ('.', '.') or ('@', '{'));

    /// <summary>Whether a branch may be given this short name.</summary>
    public static bool IsValidBranch(string name) => name is not (Head or ['-', ..]) && IsValid(Heads + name);

    /// <summary>The name without its refs/heads/, refs/tags/ or refs/remotes/.</summary>
    public static string Short(string name) =>
        name.Split('/', 3) is ["refs", "heads" or "tags" or "remotes", var rest] ? rest : name;

    /// <summary>The full names that a short one may stand for, in order of precedence.</summary>
    public static string[] Candidates(string name) =>
        [name, "refs/" + name, Tags + name, Heads + name, Remotes + name, Remotes + name + "/" + Head];
}
