using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// The old files whose names only their own new versions need. Each is removed by the worker that writes that version,
/// so the wait for a removal overlaps the others' work, and what it frees is used again at once. Workers may share
/// this, each with items of its own.
/// </summary>
internal sealed class Replacements(FileActions actions)
{
    private readonly bool[] isStillThere = new bool[actions.Plan.Work.Length];

    /// <summary>Any old file may have such a name as its alias, so then all of them must go first.</summary>
    public bool CreatesShortName { get; private set; }

    /// <param name="items">Those that will be written with no program in between.</param>
    public void Choose(List<int> items)
    {
        CreatesShortName = actions.Survey.Target.Names.HasAliases && HasLookAlike();
        foreach (int item in CreatesShortName ? [] : items)
        {
            isStillThere[item] = actions.Does(item, FileAction.Remove)
                && actions.Survey[item].Kind == FileKind.File
                && actions.Plan.Work[item].Target.Mode.IsFile();
        }
    }

    public bool Includes(int item) => isStillThere[item];

    /// <summary>Whether the old file is still there. From now on it is the caller's to remove.</summary>
    public bool Take(int item) => Interlocked.Exchange(ref isStillThere[item], false);

    private bool HasLookAlike() =>
        Array.Exists(actions.Items(FileAction.Write), item => ShortNames.IsLookAlike(actions.Tree.Paths[item].Name))
        || actions.Tree.Folders.Exists(folder => actions.GetsFiles(folder) && ShortNames.IsLookAlike(folder.Path.Name));
}
