using ParallelCheckout.Commands.Merging;

namespace ParallelCheckout.Commands.History;

/// <summary>
/// What an instruction does. <see cref="TodoList"/> spells each, and <see cref="Advance"/> follows it.
/// </summary>
internal enum Verb
{
    Pick,
    Revert,
    Reword,
    Edit,
    Squash,
    Fixup,
    Exec,
    Break,
    UpdateRef,
    Drop,
    Noop,

    /// <summary>All of the command <c>merge</c>, which no list holds.</summary>
    Merge,

    /// <summary>A line that is only kept: a comment, one that was followed earlier, or one that is wrong.</summary>
    Text,
}

/// <summary>One line of a sequence's list. See "Interactive mode" in git-rebase(1).</summary>
/// <param name="Text">The rest of the line: a remark on the commit, a command or a ref.</param>
internal sealed record Instruction(Verb Verb, CommitInfo? Commit = null, string Text = "")
{
    /// <summary>"-C" or "-c" on a fixup, which then brings its own message.</summary>
    public string? Flag { get; init; }

    public Merge? Merge { get; init; }

    /// <summary>Why the line cannot be followed.</summary>
    public string? Problem { get; init; }

    public bool IsFixup => Verb is Verb.Fixup or Verb.Squash;

    public bool DoesNothing => Verb is Verb.Drop or Verb.Noop or Verb.Text;
}
