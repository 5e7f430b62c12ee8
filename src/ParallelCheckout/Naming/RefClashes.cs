using ParallelCheckout.FileSystem;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Naming;

/// <summary>A ref is a file named after it. This finds those of a remote that can have none.</summary>
internal static class RefClashes
{
    /// <summary>Their names, sorted.</summary>
    /// <param name="ownTags">The tags that are here already. Each keeps its name.</param>
    /// <param name="preferred">The branches that win over a twin.</param>
    public static List<string> Find(List<Ref> refs, List<Ref> ownTags, HashSet<string> preferred, NameRules rules)
    {
        string Key(string name) => rules.IgnoresCase ? CaseFolding.Key(GitPath.From(name).Span) : name;

        // A driver may list a tag in another case than the remote gave it.
        var here = ownTags.Select(tag => (Key(tag.Name), tag.Id)).ToHashSet();
        var theirs = refs.Select(found => (Key(found.Name), found.Id)).ToHashSet();
        var claims = ownTags.Where(tag => !theirs.Contains((Key(tag.Name), tag.Id))).Concat(refs
            .OrderByDescending(found => preferred.Contains(found.Name) || here.Contains((Key(found.Name), found.Id)))
            .ThenByDescending(found => found.Name, StringComparer.Ordinal));
        HashSet<string> files = [], folders = [], held = [];
        foreach (string name in claims.Select(found => found.Name))
        {
            string[] above = [.. GitPath.From(name).Folders().Select(folder => Key(folder.ToText()))];
            if ((!rules.WindowsNames || WindowsNames.Fault(GitPath.From(name + GitLock.Suffix)) == NameFault.None)
                && !folders.Contains(Key(name))
                && !above.Any(files.Contains)
                && files.Add(Key(name)))
            {
                folders.UnionWith(above);
                held.Add(name);
            }
        }

        return [.. refs.Select(found => found.Name).Except(held).Order(StringComparer.Ordinal)];
    }
}
