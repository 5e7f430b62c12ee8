using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;

namespace ParallelCheckout.Planning;

/// <summary>A side of a conflict. The values are its index stages.</summary>
internal enum ConflictSide
{
    None = 0,
    Ours = 2,
    Theirs = 3,
}

/// <summary>How <c>restore</c> and <c>checkout -- PATHSPEC</c> treat the paths that they select.</summary>
internal sealed record PathRules(EditScope Scope)
{
    /// <summary>Whether a path that the source lacks stays.</summary>
    public bool Overlay { get; init; }

    public ConflictSide Side { get; init; }

    /// <summary>Whether conflicts, resolved ones too, are written anew with their markers.</summary>
    public bool Merges { get; init; }

    public string? ConflictStyle { get; init; }

    public bool IgnoreUnmerged { get; init; }

    public bool IncludeSkipped { get; init; }
}

/// <summary>The edits that restore some paths from a tree or from the index. Pure.</summary>
internal sealed class PathspecEdits
{
    private readonly GitIndex index;
    private readonly Pathspec pathspec;
    private readonly PathRules rules;
    private readonly Dictionary<GitPath, PathEdit> edits = [];

    /// <summary>Plans from the files of a tree, or with a null <paramref name="source"/> from the index.</summary>
    public PathspecEdits(GitIndex index, TreeChange[]? source, Pathspec pathspec, int pathspecCount, PathRules rules)
    {
        (this.index, this.pathspec, this.rules) = (index, pathspec, rules);
        Hits = new bool[pathspecCount];
        if (source is null)
        {
            TakeFromIndex();
            return;
        }

        TakeFromTree(source);
        if (!rules.Overlay)
        {
            RemoveTheRest();
        }
    }

    /// <summary>Which pathspecs selected something.</summary>
    public bool[] Hits { get; }

    /// <summary>Selected paths whose conflict leaves nothing to write.</summary>
    public List<GitPath> Unmerged { get; } = [];

    public Edits ToEdits() => new([.. edits.Values.OrderBy(edit => edit.Path)], LocalChanges.Discard);

    private bool Selects(in IndexEntry entry) =>
        (rules.IncludeSkipped || !entry.IsSkipped) && pathspec.Matches(entry.Path, Hits, entry.Mode);

    private void Edit(GitPath path, TreeItem item, EditScope scope) => edits[path] = new PathEdit(path, item, scope);

    private void TakeFromIndex()
    {
        var entries = index.Entries;
        for (int first = 0, next; first < entries.Length; first = next)
        {
            ref readonly var entry = ref entries[first];
            TreeItem side = default;
            for (next = first; next < entries.Length && entries[next].Path == entry.Path; next++)
            {
                side = entries[next].Stage == (int)rules.Side ? entries[next].Item() : side;
            }

            if (!Selects(entry))
            {
                continue;
            }

            if (entry.Stage == 0)
            {
                // Editing the index too records the new file's stat data, but would end an intent to add.
                Edit(
                    entry.Path,
                    entry.Item(),
                    entry.Has(EntryMarks.IntentToAdd) ? EditScope.WorkTreeOnly : EditScope.Both);
            }
            else if (rules.Side == ConflictSide.None || (rules.Overlay && !side.Exists))
            {
                Unmerged.Add(entry.Path);
            }
            else
            {
                Edit(entry.Path, side, EditScope.WorkTreeOnly);
            }
        }
    }

    private void TakeFromTree(TreeChange[] source)
    {
        foreach (var file in source)
        {
            int at = index.Find(file.Path);
            bool same = at >= 0
                && index.Entries[at] is { Stage: 0 } entry
                && !entry.Has(EntryMarks.IntentToAdd)
                && entry.Item() == file.New;
            if (same ? Selects(index.Entries[at]) : pathspec.Matches(file.Path, Hits, file.New.Mode))
            {
                Edit(file.Path, file.New, rules.Scope);
            }
        }
    }

    private bool IsInNewSubmodule(GitPath path) =>
        path.Parent is { IsRoot: false } folder
        && (edits.GetValueOrDefault(folder).Item.Mode == EntryMode.Submodule || IsInNewSubmodule(folder));

    private void RemoveTheRest()
    {
        foreach (ref readonly var entry in index.Entries.AsSpan())
        {
            if (edits.ContainsKey(entry.Path) || !Selects(entry))
            {
                continue;
            }

            if (entry.Stage == 0)
            {
                // A submodule takes over a folder with the files that are in it.
                if (!IsInNewSubmodule(entry.Path))
                {
                    Edit(entry.Path, default, rules.Scope);
                }
            }
            else if (Unmerged is not [.., var last] || last != entry.Path)
            {
                Unmerged.Add(entry.Path);
            }
        }
    }
}
