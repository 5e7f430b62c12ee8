using CsCheck;
using ParallelCheckout.Tests.Commands;

namespace ParallelCheckout.Tests.Stashing;

/// <summary>Two trees, something a user did on top of the first, and commands that set it aside or move it.</summary>
/// <param name="Commands">One that starts with "git" is run by git in both twins; "edit PATH" changes a file.</param>
internal sealed record RandomWork(
    TestFile[] Old, TestFile[] New, Action<TestRepo> Work, string[] Commands, string Story)
{
    private const int LineCount = 15;

    // "i" is ignored.
    private static readonly string[] Names = ["a", "b", "d/a", "d/b", "d/e/a", "d.b", "u/a", "u/v/a", "u/i", "i/a"];

    private static readonly Gen<Step> AnyStep = Gen.Select(
        Gen.Frequency((3, Gen.Const(Act.Edit)), (2, Gen.Const(Act.Stage)), (5, Gen.Enum<Act>())),
        Gen.OneOf(Names),
        Gen.OneOf(Names),
        Gen.OneOf(0, 7, 14),
        (act, path, other, line) => new Step(act, path, other, line));

    private static readonly Gen<string[]> AnyStash =
        from untracked in Gen.OneOf("", "", " -u", " -a")
        from keep in Gen.Frequency((4, ""), (1, " -k"))
        from paths in Gen.Frequency((7, ""), (1, " -- a"), (1, " -- d"), (1, " -- *a :!d/e"))
        from move in Gen.OneOf<string[]>([], ["git checkout -f topic"], ["git checkout -f topic"])
        from more in Gen.Frequency<string[]>((6, []), (1, ["edit a"]), (1, ["edit u/a"]), (1, ["edit b", "git add b"]))
        from back in Gen.OneOf("pop", "pop", "apply", "pop --index")
        select (string[])[$"stash push{untracked}{keep}{paths}", .. move, .. more, $"stash {back}"];

    private static readonly Gen<string[]> AnyClean =
        from flags in Gen.OneOf("-f", "-fd", "-fd", "-ffd", "-nd")
        from scope in Gen.OneOf("", " -x", " -X")
        from more in Gen.Frequency((6, ""), (1, " -e b"), (1, " -e !i"), (1, " a u"), (1, " d/"))
        select (string[])[$"clean {flags}{scope}{more}"];

    private static readonly Gen<string> AnyMove = Gen.OneOf(
        "switch -m topic",
        "checkout --conflict=diff3 topic",
        "reset --keep topic",
        "reset --merge topic",
        "reset --merge",
        "reset --keep",
        "switch --orphan new",
        "checkout --orphan new topic");

    private static readonly Gen<string[]> AnyCommands =
        Gen.Frequency((6, AnyStash), (1, AnyClean), (3, AnyMove.Select(move => new[] { move })));

    private enum Act
    {
        Edit,
        Stage,
        Delete,
        Remove,
        Untrack,
        Move,
        MakeExecutable,
        EmptyFolder,
    }

    /// <summary>
    /// Even seeds are a day's work on files of many lines. Odd ones swap files, folders, links and submodules.
    /// </summary>
    public static RandomWork FromSeed(int seed)
    {
        var random = new PCG(2, (ulong)seed * 0x9E3779B97F4A7C15);
        string[] commands = AnyCommands.Generate(random, null, out _);
        if (seed % 2 == 1)
        {
            var odd = RandomSwitch.FromSeed(seed);
            return new(odd.Old, odd.New, odd.Apply, commands, $"{odd with { Command = string.Join("; ", commands) }}");
        }

        var (tracked, upstream, local) = Gen.Select(Gen.Int[0, 3].Array[6], AnyStep.Array[0, 4], AnyStep.Array[1, 6])
            .Generate(random, null, out _);
        var files = Names.Zip(tracked)
            .Where(name => name.Second > 0)
            .ToDictionary(name => name.First, name => Text(name.First));
        TestFile[] old = Tree(files);
        Array.ForEach(upstream, step => Commit(files, step));
        string story = $"old: {string.Join(' ', old.Select(file => file.Path))}\n"
            + $"new: {string.Join(", ", upstream.AsEnumerable())}\n"
            + $"local: {string.Join(", ", local.AsEnumerable())}\ncommands: {string.Join("; ", commands)}";
        return new(old, Tree(files), repo => Array.ForEach(local, step => Perform(repo, step)), commands, story);
    }

    private static TestFile[] Tree(Dictionary<string, string> files) =>
        [.. files.Select(file => (TestFile)(file.Key, file.Value))];

    private static string Text(string path) =>
        string.Concat(Enumerable.Range(0, LineCount).Select(line => $"{path} {line}\n"));

    private static string Edited(string text, int line, string mark) =>
        string.Join('\n', text.Split('\n').Select((old, i) => i == line ? $"{old} {mark}" : old));

    private static void Commit(Dictionary<string, string> files, Step step)
    {
        if (step.Act is not (Act.Delete or Act.Remove or Act.Move))
        {
            files[step.Path] = Edited(files.GetValueOrDefault(step.Path, Text(step.Path)), step.Line, "theirs");
        }
        else if (files.Remove(step.Path, out string? text) && step.Act == Act.Move)
        {
            files[step.Other] = text;
        }
    }

    // Git may refuse a step; it does so in both twins.
    private static void Perform(TestRepo repo, Step step)
    {
        string path = step.Path;
        string text = Edited(repo.Exists(path) ? repo.Read(path) : Text(path), step.Line, "mine");
        _ = step.Act switch
        {
            Act.Edit => repo.Write(path, text),
            Act.Stage => repo.Write(path, text).Git("add", "-f", path),
            Act.Delete => repo.Exists(path) ? repo.Delete(path) : null,
            Act.Remove => repo.Git("rm", "-f", path),
            Act.Untrack => repo.Git("rm", "-f", "--cached", path),
            Act.Move => repo.Git("mv", path, step.Other),
            Act.MakeExecutable => repo.WriteExecutable(path, text),
            _ => (object?)repo.Write($"{path}.empty/x", "").Delete($"{path}.empty/x"),
        };
    }

    private sealed record Step(Act Act, string Path, string Other, int Line)
    {
        public override string ToString() => Act == Act.Move ? $"Move {Path} {Other}" : $"{Act} {Path}:{Line}";
    }
}
