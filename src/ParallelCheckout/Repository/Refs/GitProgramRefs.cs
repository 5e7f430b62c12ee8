using System.Collections.Concurrent;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository.History;
using ParallelCheckout.Repository.Hooks;

namespace ParallelCheckout.Repository.Refs;

/// <summary>Refs through the git executable, in whatever way it stores them.</summary>
internal sealed class GitProgramRefs(IRepository repository) : IRefStore
{
    private static readonly string[] LockTimeouts =
        ["core.filesRefLockTimeout", "core.packedRefsTimeout", "reftable.lockTimeout"];

    private readonly ConcurrentDictionary<(string Name, string Tables), Ref> known = [];

    /// <summary>Each answer costs a process, and holds until a write changes the list of a reftable's files.</summary>
    public Ref Read(string name) => TextFiles.Read(TableList(repository.Layout.CommonDirectory)) is { } shared
        && name.Split('/') is [_] or ["refs", ..]
        ? known.GetOrAdd(
            (name, shared + TextFiles.Read(TableList(repository.Layout.GitDirectory))), key => Ask(key.Name))
        : Ask(name);

    public List<Ref> List(string prefix) =>
        [.. ForEach(prefix).Select(fields => new Ref(fields[1], ObjectId.Parse(fields[0])))];

    public IEnumerable<string> HeadLog() =>
        Git("log", "--walk-reflogs", "--no-show-signature", "--format=%gs", RefNames.Head, "--").Output.Split('\n');

    public void Move(string name, ObjectId from, ObjectId to, string message)
    {
        string expected = (from.IsNone ? repository.Format.Zero : from).ToString();
        string log = name == RefNames.Stash ? "--create-reflog" : "--no-create-reflog";
        var result = to.IsNone
            ? Write("update-ref", "", "--no-deref", "-d", name, expected)
            : Write("update-ref", message, log, name, to.ToString(), expected);
        if (result.ExitCode != 0 && Read(name).Id != from)
        {
            throw new RefMovedException(name);
        }

        result.OrThrow($"update {name}");
    }

    public void MoveHead(Head from, Head to, string message)
    {
        repository.Refs.ExpectHead(from);
        string[] expected = from is { Branch: null, Commit.IsNone: false } ? [from.Commit.ToString()] : [];
        var result = to.Branch is null
            ? Write("update-ref", message, ["--no-deref", RefNames.Head, to.Commit.ToString(), .. expected])
            : Write("symbolic-ref", message, RefNames.Head, to.Branch);
        if (result.ExitCode != 0)
        {
            repository.Refs.ExpectHead(from);
        }

        result.OrThrow($"update {RefNames.Head}");
    }

    public string FileToLock(string name) =>
        TableList(name.Contains('/') ? repository.Layout.CommonDirectory : repository.Layout.GitDirectory);

    private static string TableList(string gitDirectory) => Path.Join(gitDirectory, "reftable", "tables.list");

    private Ref Ask(string name)
    {
        if (!RefNames.IsValid(name) || name[0] == '-')
        {
            return new Ref(name, default);
        }

        if (name.StartsWith("refs/", StringComparison.Ordinal))
        {
            var exact = ForEach(name).FirstOrDefault(fields => fields[1] == name);
            return exact is null
                ? new Ref(name, default)
                : new Ref(exact[2].Length > 0 ? exact[2] : name, ObjectId.Parse(exact[0]));
        }

        // Outside refs/ there are only names such as HEAD; for any other, rev-parse would guess at a branch or a tag.
        if (!name[(name.LastIndexOf('/') + 1)..].All(c => char.IsAsciiLetterUpper(c) || c == '_')
            || !(name.Contains('_') || name.EndsWith(RefNames.Head, StringComparison.Ordinal)))
        {
            return new Ref(name, default);
        }

        var target = Git("symbolic-ref", "--quiet", name);
        return target.ExitCode == 1
            ? new Ref(name, new GitProgramHistory(repository).Resolve(name))
            : Read(target.OrThrow($"read {name}").Lines[0]);
    }

    private IEnumerable<string[]> ForEach(string pattern) =>
        Git("for-each-ref", "--format=%(objectname) %(refname) %(symref)", pattern)
            .OrThrow($"read {pattern}")
            .Lines.Select(line => line.Split(' '));

    private ProcessResult Write(string command, string message, params string[] operands)
    {
        long patience = Math.Clamp(repository.Config.Writing.LockTimeout, 0, int.MaxValue);
        var waits = LockTimeouts.Where(key => repository.Config.Get(key) is null)
            .SelectMany(key => new[] { "-c", $"{key}={patience}" });
        return Git([.. waits, command, .. message.Length > 0 ? new[] { "-m", message } : [], .. operands]);
    }

    private ProcessResult Git(params string[] arguments)
    {
        // The guard would take our stash or merge for one of git's, which can lose a skipped path.
        var start = repository.Git(arguments);
        start.Environment[HookRunner.OwnReleaseVariable] = "1";
        return ChildProcess.Run(start);
    }
}
