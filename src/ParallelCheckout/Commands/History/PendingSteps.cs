using System.Text;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Commands.History;

/// <summary>
/// Collects an operation's steps. Moves that a reflog records are all kept, in order. Of a state file, or a ref such
/// as AUTO_MERGE, only the last value counts, so one that comes and goes on the way is never written.
/// </summary>
internal sealed class PendingSteps(IRepository repository)
{
    private readonly List<Step> ordered = [];
    private readonly Dictionary<string, ObjectId> refs = [];
    private readonly Dictionary<string, byte[]?> files = [];

    public bool SwitchesBranch => ordered.Exists(step => step is MoveHead);

    public void Add(params IEnumerable<Step> steps)
    {
        foreach (var step in steps)
        {
            switch (step)
            {
                case WriteStateFile file:
                    files[file.Name] = file.To;
                    break;
                case MoveRef { IsGuarded: false } move:
                    SetRef(move.Name, move.To);
                    break;
                default:
                    ordered.Add(step);
                    break;
            }
        }
    }

    /// <summary>Sets a ref that only marks a commit, such as ORIG_HEAD; none removes it.</summary>
    public void SetRef(string name, ObjectId id) => refs[name] = id;

    /// <summary>Writes a state file; null removes it.</summary>
    public void Write(string name, string? content) =>
        files[name] = content is null ? null : Encoding.UTF8.GetBytes(content);

    public void RemoveFolder(string name)
    {
        foreach (string file in
            files.Keys.Where(file => file.StartsWith($"{name}/", StringComparison.Ordinal)).ToList())
        {
            files[file] = null;
        }

        Add(WriteStateFile.RemoveFolder(repository, name));
    }

    /// <summary>Hands the steps over, and starts afresh.</summary>
    public List<Step> Drain()
    {
        List<Step> steps =
        [
            .. ordered,
            .. refs.Select(pair => MoveRef.FromCurrent(repository, pair.Key, pair.Value, $"updating {pair.Key}"))
                .Where(move => move.From != move.To),
            .. files.Select(pair => WriteStateFile.FromCurrent(repository, pair.Key, pair.Value)).Where(Changes),
        ];
        ordered.Clear();
        refs.Clear();
        files.Clear();
        return steps;
    }

    private static bool Changes(WriteStateFile file) =>
        file is { From: { } from, To: { } to } ? !from.SequenceEqual(to) : file.From != file.To;
}
