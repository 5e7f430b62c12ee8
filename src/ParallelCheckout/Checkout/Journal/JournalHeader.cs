using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Checkout.Journal;

internal enum Direction
{
    Forward,
    Back,
}

/// <summary>What the journal says besides its paths: the command, the state it started from, and its steps.</summary>
/// <param name="Settings">The command's <c>-c</c> settings that bear on what its files are to hold.</param>
/// <param name="IndexWritten">Tells two indexes apart where <c>index.skipHash</c> leaves them no checksum.</param>
internal sealed record JournalHeader(
    string Description,
    JournalSettings Settings,
    Head Head,
    ObjectId IndexChecksum,
    Timestamp IndexWritten,
    IReadOnlyList<Step> Steps)
{
    public Head NextHead => Steps.Heads(Head)[^1];

    /// <summary>A clone writes its early files before it has a HEAD, so those can only be taken back.</summary>
    public bool IsProvisional => Head == default;

    public static JournalHeader Of(
        IRepository repository, string description, Head head, GitIndex index, IReadOnlyList<Step> steps) =>
        new(description, JournalSettings.Of(repository.Config.Settings), head, index.Checksum, index.Written, steps);

    public bool IsFor(GitIndex index, ObjectFormat format) =>
        index.Checksum == IndexChecksum && (index.Checksum != format.Zero || index.Written == IndexWritten);

    /// <summary>
    /// Whether each ref is somewhere along the operation's moves, and going on would still end at the planned commit.
    /// The lock does not stop git from making or moving a branch, and either way out would then drop its commits.
    /// </summary>
    public bool ExplainsRefs(IRepository repository, Direction direction)
    {
        var moves = Steps.OfType<MoveRef>().Where(move => move.IsGuarded).ToLookup(move => move.Name);
        var end = direction == Direction.Forward ? NextHead : Head;
        return Steps.Heads(Head).Contains(repository.ReadHead())
            && moves.All(chain => chain.Any(move => move.IsAtStart(repository) || move.IsAtEnd(repository))
                || chain.Key == RefNames.Head)
            && (end.Branch is null || moves.Contains(end.Branch) || repository.ReadRef(end.Branch) == end.Commit);
    }
}
