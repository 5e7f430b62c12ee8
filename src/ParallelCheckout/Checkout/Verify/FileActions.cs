using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

[Flags]
internal enum FileAction : byte
{
    None = 0,

    /// <summary>Remove the file or link that is there.</summary>
    Remove = 1,
    Write = 2,

    /// <summary>The file holds its target already, so the index records what the survey saw.</summary>
    Keep = 4,

    /// <summary>Remove a submodule's folder, if it is empty.</summary>
    RemoveFolder = 8,
}

/// <summary>What is to be done at each item of a surveyed plan, and what that means for its folders.</summary>
internal sealed class FileActions
{
    private readonly FileAction[] actions;
    private readonly bool[] getsFiles;
    private readonly bool[] losesFiles;

    /// <param name="emptiesFolders">Whether the folders above an item that leaves may go with it.</param>
    public FileActions(Plan plan, Survey survey, FileAction[] actions, Func<int, bool> emptiesFolders)
    {
        (Plan, Survey, this.actions) = (plan, survey, actions);
        (getsFiles, losesFiles) = (new bool[Tree.Folders.Count], new bool[Tree.Folders.Count]);
        for (int item = 0; item < actions.Length; item++)
        {
            if (Does(item, FileAction.Write))
            {
                MarkUpward(getsFiles, Tree.FolderOf(item));
            }
            else if (plan.Work[item].Leaves && emptiesFolders(item))
            {
                MarkUpward(losesFiles, Tree.FolderOf(item));
            }
        }
    }

    public Plan Plan { get; }

    public Survey Survey { get; }

    public PathTree Tree => Survey.Tree;

    public FileAction this[int item] => actions[item];

    /// <summary>Whether any of the actions is taken.</summary>
    public bool Does(int item, FileAction action) => (actions[item] & action) != 0;

    /// <summary>The work at this path, if any of the actions is taken there.</summary>
    public PathWork? Find(GitPath path, FileAction action) =>
        Tree.Find(path) is >= 0 and int item && Does(item, action) ? Plan.Work[item] : null;

    public int[] Items(FileAction action) => Tree.Where(item => Does(item, action));

    public bool GetsFiles(Folder folder) => getsFiles[folder.Number];

    public bool LosesFiles(Folder folder) => losesFiles[folder.Number];

    private static void MarkUpward(bool[] marks, Folder? folder)
    {
        for (; folder is not null && !marks[folder.Number]; folder = folder.Parent)
        {
            marks[folder.Number] = true;
        }
    }
}
