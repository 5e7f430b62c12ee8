using System.Text;
using CsCheck;

namespace ParallelCheckout.Tests.Commands;

/// <summary>Two trees, something a user did on top of the first, and a command that moves to the second.</summary>
internal sealed record RandomSwitch(TestFile[] Old, TestFile[] New, RandomSwitch.Change[] Changes, string Command)
{
    /// <summary>The content of a build product, which is nobody's work.</summary>
    public const string IgnoredText = "built";

    // Few names, so that paths often meet. "a.b" sorts between "a" and "a/a", and "i" is ignored.
    private static readonly Gen<string> AnyPath =
        Gen.Frequency((5, "a"), (3, "b"), (1, "a.b"), (1, "i")).Array[1, 3]
            .Select(Gen.Int[1, 3], (names, most) => string.Join('/', names.Take(most)));

    private static readonly Gen<TestFile> AnyFile = Gen.Select(
        AnyPath, Gen.Int[0, 11], Gen.Int[1, 2], (path, kind, version) => kind switch
        {
            0 => TestFile.Executable(path, $"v{version}\n"),
            1 => TestFile.Link(path, version == 1 ? "b" : "nowhere"),
            2 => TestFile.Submodule(path, new string((char)('0' + version), 40)),
            _ => (path, $"v{version}\n"),
        });

    private static readonly Gen<string> AnyCommand = Gen.Frequency(
        (6, "checkout topic"),
        (2, "checkout -f topic"),
        (2, "reset --hard topic"),
        (1, "reset --hard"),
        (3, "merge --ff-only topic"),
        (1, "checkout topic -- ."),
        (1, "restore --source=topic --staged --worktree ."),
        (1, "restore --source=topic ."),
        (1, "restore ."));

    private static readonly Gen<RandomSwitch> Any =
        from old in AnyFile.Array[0, 6].Select(Consistent)
        from kept in Gen.Bool.Array[old.Length]
        from added in AnyFile.Array[0, 4]
        let next = Consistent([.. added, .. old.Where((_, i) => kept[i])])
        let known = old.Concat(next).Select(file => file.Path).Append("a").ToArray()
        from changes in Gen.Select(
            Gen.Enum<Act>(),
            Gen.Frequency((3, Gen.OneOf(known)), (1, AnyPath)),
            (act, path) => new Change(act, path)).Array[0, 3]
        from command in AnyCommand
        select new RandomSwitch(old, next, changes, command);

    internal enum Act
    {
        Write,
        WriteInside,
        WriteIgnoredInside,
        Stage,
        StageThenWrite,
        StageThenDelete,
        StageTarget,
        WriteTarget,
        Delete,
        StageRemoval,
        Untrack,
        EmptyFolder,
        Link,
        MakeExecutable,
        IntentToAdd,
        AssumeUnchanged,
        AssumeUnchangedThenWrite,
        NestedRepository,
        Conflict,
    }

    public bool Discards => Command is not ("checkout topic" or "merge --ff-only topic");

    public static RandomSwitch FromSeed(int seed) =>
        Any.Generate(new PCG(1, (ulong)seed * 0x9E3779B97F4A7C15), null, out _);

    /// <summary>
    /// Makes the local state in a clean checkout of <see cref="Old"/>. Git may refuse a step; it does so in both twins.
    /// </summary>
    public void Apply(TestRepo repo)
    {
        foreach (var (index, (act, path)) in Changes.Index())
        {
            string text = $"mine {index}\n";
            _ = act switch
            {
                Act.Write => Write(path),
                Act.WriteInside => Write($"{path}/b"),
                Act.WriteIgnoredInside => Clear(repo, $"{path}/i").Write($"{path}/i", IgnoredText),
                Act.Stage => Git(Write(path), "add", "-f"),
                Act.StageThenWrite => Git(Write(path), "add", "-f").Write(path, $"{text}more\n"),
                Act.StageThenDelete => Git(Write(path), "add", "-f").Delete(path),
                Act.StageTarget => Git(repo, "checkout", "topic"),
                Act.WriteTarget => Git(repo, "restore", "--source=topic"),
                Act.Delete => Clear(repo, path),
                Act.StageRemoval => Git(repo, "rm", "-rf"),
                Act.Untrack => Git(repo, "rm", "-rf", "--cached"),
                Act.EmptyFolder => Clear(repo, path).Write($"{path}/x", "").Delete($"{path}/x"),
                Act.Link => Clear(repo, path).Link(path, "b"),
                Act.MakeExecutable => Clear(repo, path).WriteExecutable(path, "v1\n"),
                Act.IntentToAdd => Git(Write(path), "add", "-f", "-N"),
                Act.AssumeUnchanged => Git(repo, "update-index", "--assume-unchanged"),
                Act.AssumeUnchangedThenWrite =>
                    Git(repo, "update-index", "--assume-unchanged") is not null ? Write(path) : null,
                Act.NestedRepository => Clear(repo, path).Write($"{path}/.git/HEAD", $"{new string('3', 40)}\n")
                    .Write($"{path}/.git/objects/work", text).Write($"{path}/.git/refs/.keep", ""),
                _ => Conflict(Write(path), path),
            };

            TestRepo Write(string file) => Clear(repo, file).Write(file, text);

            TestRepo Git(TestRepo where, params string[] arguments)
            {
                where.Git([.. arguments, "--", path]);
                return where;
            }
        }
    }

    public override string ToString() =>
        $"old: {Describe(Old)}\nnew: {Describe(New)}\n"
        + $"local: {string.Join(", ", Changes.Select(change => $"{change.Act} {change.Path}"))}\ncommand: {Command}";

    private static string Describe(TestFile[] tree) =>
        string.Join(
            ", ", tree.Select(file => $"{file.Path}={file.Mode}:{Encoding.UTF8.GetString(file.Content).Trim()}"));

    // Drops each file that has the name of an earlier one, or of one of its folders.
    private static TestFile[] Consistent(TestFile[] files) =>
    [
        .. files.Where((file, i) => !files[..i].Any(earlier =>
            $"{earlier.Path}/".StartsWith($"{file.Path}/", StringComparison.Ordinal)
            || file.Path.StartsWith($"{earlier.Path}/", StringComparison.Ordinal))),
    ];

    // Frees the path, and makes real folders of all above it.
    private static TestRepo Clear(TestRepo repo, string path)
    {
        for (int slash = path.IndexOf('/'); slash > 0; slash = path.IndexOf('/', slash + 1))
        {
            if (new DirectoryInfo(repo.PathOf(path[..slash])) is not { Exists: true, LinkTarget: null })
            {
                Directory.CreateDirectory(repo.Delete(path[..slash]).PathOf(path[..slash]));
            }
        }

        return repo.Delete(path);
    }

    private static TestRepo Conflict(TestRepo repo, string path)
    {
        string blob = repo.Blob("side\n");
        repo.Git("rm", "-rf", "--cached", "--", path);
        repo.GitWithInput(
            Encoding.UTF8.GetBytes($"100644 {blob} 2\t{path}\n100644 {blob} 3\t{path}\n"),
            "update-index",
            "--index-info");
        return repo;
    }

    internal sealed record Change(Act Act, string Path);
}
